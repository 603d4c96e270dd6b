"""Trains the CNN of models.mjs in Keras on one thread. For each line read, it runs an epoch and prints the milliseconds."""

import sys
import time

import numpy as np
import tensorflow as tf

tf.config.set_visible_devices([], "GPU")
tf.config.threading.set_intra_op_parallelism_threads(1)
tf.config.threading.set_inter_op_parallelism_threads(1)
layers = tf.keras.layers
examples, batch_size = map(int, sys.argv[1:])

model = tf.keras.Sequential([
    tf.keras.Input((28, 28, 1)),
    layers.Conv2D(16, 3, activation="relu"),
    layers.MaxPooling2D(),
    layers.Conv2D(32, 3, activation="relu"),
    layers.MaxPooling2D(),
    layers.Flatten(),
    layers.Dense(64, activation="relu"),
    layers.Dense(10, activation="softmax"),
])
model.compile("adam", "categorical_crossentropy", metrics=["accuracy"])
rng = np.random.default_rng(1)
x = rng.random((examples, 28, 28, 1), dtype="float32")
y = np.eye(10, dtype="float32")[rng.integers(0, 10, examples)]

for _ in sys.stdin:
    start = time.perf_counter()
    model.fit(x, y, batch_size=batch_size, verbose=0)
    print(1000 * (time.perf_counter() - start), flush=True)
