"""Trains the model of gpt.mjs under tf.function on one thread. For each line read, it takes a step and prints the milliseconds and the loss."""

import itertools
import sys
import time

import numpy as np
import tensorflow as tf

tf.config.set_visible_devices([], "GPU")
tf.config.threading.set_intra_op_parallelism_threads(1)
tf.config.threading.set_inter_op_parallelism_threads(1)
LAYERS, WIDTH, HEADS, CONTEXT, BATCH, VOCABULARY = 4, 128, 4, 128, 8, 256
seeds = itertools.count(1)
variables = []


def variable(values):
    variables.append(tf.Variable(values, dtype=tf.float32))
    return variables[-1]


def weight(*shape):
    at = np.arange(np.prod(shape), dtype="float64")
    return variable(0.05 * np.sin(next(seeds) + 0.37 * at * at).reshape(shape))


def dense(size, units):
    kernel, bias = weight(size, units), variable(np.zeros(units))
    return lambda x: tf.reshape(tf.reshape(x, [-1, size]) @ kernel + bias, [BATCH, CONTEXT, units])


def layer_norm():
    scale, shift = variable(np.ones(WIDTH)), variable(np.zeros(WIDTH))

    def apply(x):
        mean, variance = tf.nn.moments(x, [-1], keepdims=True)
        return (x - mean) * tf.math.rsqrt(variance + 1e-5) * scale + shift

    return apply


def gelu(x):
    return x * 0.5 * (tf.tanh((x + tf.square(x) * x * 0.044715) * 0.7978846) + 1)


def block():
    first, second = layer_norm(), layer_norm()
    mix, merge = dense(WIDTH, 3 * WIDTH), dense(WIDTH, WIDTH)
    up, down = dense(WIDTH, 4 * WIDTH), dense(4 * WIDTH, WIDTH)

    def apply(x):
        parts = tf.split(mix(first(x)), 3, 2)
        q, k, v = (tf.transpose(tf.reshape(part, [BATCH, CONTEXT, HEADS, -1]), [0, 2, 1, 3]) for part in parts)
        scores = tf.matmul(q, k, transpose_b=True) * (WIDTH / HEADS) ** -0.5 + mask
        y = x + merge(tf.transpose(tf.nn.softmax(scores) @ v, [0, 2, 1, 3]))
        return y + down(gelu(up(second(y))))

    return apply


mask = tf.constant(np.triu(np.full((CONTEXT, CONTEXT), -1e9, "float32"), 1))
words, places = weight(VOCABULARY, WIDTH), weight(CONTEXT, WIDTH)
layers = [block() for _ in range(LAYERS)] + [layer_norm(), dense(WIDTH, VOCABULARY)]
optimizer = tf.keras.optimizers.Adam(1e-3)


@tf.function
def step(tokens, targets):
    with tf.GradientTape() as tape:
        x = tf.gather(words, tokens) + places
        for layer in layers:
            x = layer(x)
        loss = -tf.reduce_mean(tf.reduce_sum(tf.nn.log_softmax(x) * tf.one_hot(targets, VOCABULARY), -1))
    optimizer.apply_gradients(zip(tape.gradient(loss, variables), variables))
    return loss


def text(start):
    tokens = (np.arange(BATCH * CONTEXT) + start) ** 2 % 1009 % VOCABULARY
    return tf.constant(tokens.reshape(BATCH, CONTEXT), tf.int32)


batch = text(0), text(1)
for _ in sys.stdin:
    start = time.perf_counter()
    loss = float(step(*batch))
    print(1000 * (time.perf_counter() - start), loss, flush=True)
