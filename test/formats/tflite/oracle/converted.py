"""Cases that TensorFlow's converter writes. Each gives a file, its feeds, and how near the outputs must be."""
import tempfile

import keras
import numpy as np
import tensorflow as tf
from keras import layers
from tensorflow.compiler.tf2xla.python import xla
from tensorflow.lite.tools import flatbuffer_utils
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

CASES = {}
raw = tf.raw_ops


def floats(*shape, low=-2, high=2):
    """Of few digits, so that they are short as text."""
    return np.round(np.random.uniform(low, high, shape), 2).astype('float32')


def ints(*shape, low=-9, high=9, dtype='int32'):
    return np.random.randint(low, high, shape).astype(dtype)


def convert(converter, mode, samples):
    if mode != 'float':
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
    if mode == 'float16':
        converter.target_spec.supported_types = [tf.float16]
    if mode == 'sparse':
        converter.optimizations = [tf.lite.Optimize.EXPERIMENTAL_SPARSITY]
    if mode.split()[0] in ('int8', 'uint8', 'int16', 'mixed'):
        converter.representative_dataset = lambda: samples
        converter._experimental_disable_per_channel = 'per tensor' in mode
    if mode.startswith(('int8', 'uint8')):
        converter.inference_input_type = converter.inference_output_type = getattr(tf, mode.split()[0])
    if mode == 'int16':
        sets = tf.lite.OpsSet
        converter.target_spec.supported_ops = [sets.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8, sets.TFLITE_BUILTINS]
    model = flatbuffer_utils.convert_bytearray_to_object(converter.convert())
    # The names of inner tensors are most of a small file.
    for graph in model.subgraphs:
        for index, tensor in enumerate(graph.tensors):
            if graph is not model.subgraphs[0] or index not in [*graph.inputs, *graph.outputs]:
                tensor.name = tensor.name[-6:]
    return flatbuffer_utils.convert_object_to_bytearray(model)


NEARNESS = {'weights': {'tolerance': 0.03}, 'mixed': {'tolerance': 0.02}, 'int16': {'tolerance': 0.005}}


def case(name, feed, *modes, free=(), **settings):
    """Adds a case for each mode. `feed` draws the arguments; with `free` axes it is given a length for them."""
    def add(make):
        def build(mode):
            function = make()
            feeds = [feed(length) for length in (3, 1, 5)] if free else [feed()]
            specs = [tf.TensorSpec([None if axis in free else n for axis, n in enumerate(x.shape)], x.dtype, f'x{at}')
                     for at, x in enumerate(feeds[0])]
            concrete = tf.function(function, autograph=False).get_concrete_function(*specs)
            frozen = convert_variables_to_constants_v2(concrete, lower_control_flow=False)
            converter = tf.lite.TFLiteConverter.from_concrete_functions([frozen])
            steps = {'steps': 1} if 'int8' in mode else {}
            return convert(converter, mode, feeds), feeds, {**steps, **NEARNESS.get(mode, {}), **settings}
        for mode in modes or ['float']:
            CASES[f'{name}, {mode}'] = lambda mode=mode: build(mode)
    return add


@case('unary', lambda: [floats(2, 5, low=-7, high=7), floats(2, 5, low=0.1)], 'float', 'int8', 'int16')
def _():
    return lambda x, y: [
        *(f(x) for f in (tf.abs, tf.negative, tf.sin, tf.cos, tf.tanh, tf.sigmoid, tf.square, tf.nn.relu, tf.nn.relu6,
                         tf.nn.elu, tf.nn.selu, tf.nn.softplus, tf.nn.silu, tf.nn.softmax,
                         tf.nn.log_softmax, keras.activations.hard_swish, keras.activations.hard_sigmoid)),
        *(f(y) for f in (tf.exp, tf.math.log, tf.sqrt, tf.math.rsqrt, tf.math.reciprocal, tf.math.log1p)),
        tf.nn.gelu(x, True), tf.nn.leaky_relu(x, 0.3), tf.clip_by_value(x, -1, 1), tf.clip_by_value(x, 0, 1),
        tf.nn.softmax(x * 0.5, 0), tf.math.l2_normalize(x, -1)]


@case('rounding', lambda: [np.float32([-2.5, -1.5, -0.5, 0, 0.5, 1.5, 2.5, 1.2, -3.7])])
def _():
    return lambda x: [tf.round(x), tf.floor(x), tf.math.ceil(x), tf.sign(x), tf.zeros_like(x),
                      tf.math.is_finite(x), raw.Bucketize(input=x, boundaries=[-1.5, 0, 2.]),
                      *(tf.cast(x * 9, to) for to in ('int32', 'int64', 'int8', 'int16', 'bool', 'complex64'))]


@case('binary', lambda: [floats(2, 1, 4), floats(3, 4, low=0.3)], 'float', 'int8')
def _():
    return lambda a, b: [a + b, a - b, a * b, a / b, tf.nn.relu(b + a * 2), tf.nn.relu6(b - a * 4), b ** a,
                         tf.maximum(a, b), tf.minimum(a, b), tf.math.squared_difference(a, b), tf.add_n([b, b * b, b])]


@case('division', lambda: [floats(3, 4), floats(4, low=0.3) * np.float32([1, -1, 1, -1])])
def _():
    return lambda a, b: [a // b, a % b, tf.atan2(a, tf.broadcast_to(b, (3, 4))), tf.math.divide_no_nan(a, b)]


for dtype in 'int32', 'int64':
    @case(f'arithmetic of {dtype}', lambda t=dtype: [ints(3, 4, dtype=t), np.array([2, -3, 5, -1], t)])
    def _():
        return lambda a, b: [a + b, a - b, a * b, a % b, -a, tf.maximum(a, b), tf.minimum(a, b), a < b, a <= b, a > b,
                             a >= b, a == b, a != b, tf.reduce_sum(a, 0), tf.reduce_prod(a, 1), tf.reduce_max(a),
                             tf.reduce_mean(a, 1), tf.cumsum(a, 1), tf.cast(a * 40, 'uint8'), tf.cast(a, 'float32')]


@case('bits', lambda: [ints(3, 4, low=-99, high=99), np.int32([2, -3, 5, -1])])
def _():
    return lambda a, b: [a // b, raw.Div(x=a, y=b), tf.abs(a), tf.sign(a), a ** 2, tf.bitwise.bitwise_xor(a, b),
                         tf.bitwise.right_shift(a, tf.abs(b)), tf.math.squared_difference(a, b), tf.argmax(a, 1)]


@case('logic', lambda: [floats(3, 3), floats(3, 3), np.array([True, False, True])])
def _():
    return lambda a, b, c: [(a > b) & c, (a < b) | c, ~c, tf.where(c, a, b), tf.compat.v1.where(c, a, b),
                            tf.where(a > 0, 1., b), tf.reduce_any(a > 1, 1), tf.reduce_all(a > -1, 0, True),
                            tf.where(a > 0), tf.boolean_mask(a, c), tf.cast(c, 'float32'), tf.gather(c, [2, 1])]


@case('reductions', lambda: [floats(2, 3, 4, 2)], 'float', 'int8')
def _():
    kinds = tf.reduce_sum, tf.reduce_mean, tf.reduce_max, tf.reduce_min
    return lambda x: [*(f(x, axes, keeps) for f in kinds for axes, keeps in ((None, False), ([1, 2], True), (-1, False))),
                      tf.reduce_prod(x, -1), tf.argmax(x, 2), tf.argmin(x, -1, 'int32'), *tf.math.top_k(x[..., 0], 2),
                      tf.cumsum(x, 1), tf.cumsum(x, -2, True, True)]


@case('movement', lambda: [floats(2, 4, 4, 2)], 'float', 'int8')
def _():
    sides = [[0, 0], [1, 2], [2, 0], [0, 0]]
    return lambda x: [
        tf.transpose(x, [3, 1, 0, 2]), tf.reshape(x, [-1, 8]), tf.reverse(x, [1]), tf.tile(x[0, 0], [2, 3]),
        tf.pad(x[:1], sides), tf.pad(x[:1], sides, constant_values=1.5), tf.pad(x[:1], sides, 'REFLECT'),
        tf.pad(x[:1], sides, 'SYMMETRIC'), tf.concat([x[0], x[1] * 3], -2), tf.stack([x[0], x[1]], -1),
        *tf.unstack(x, axis=-1), *tf.split(x, 2, 1), *tf.split(x, [1, -1], -2), tf.slice(x, [1, 1, 0, 0], [1, -1, 2, 2]),
        x[:, ::-1, 1::2], x[..., None, -1], x[-1, 3:0:-2, :-1], tf.gather(x, [[3, 0]], axis=2),
        tf.gather(x, [[1, 2], [0, 3]], axis=2, batch_dims=1), tf.gather_nd(x, [[1, 2], [0, 0]]),
        tf.nn.space_to_depth(x, 2), tf.nn.depth_to_space(tf.reshape(x, [1, 2, 4, 8]), 2),
        tf.space_to_batch(x[:1], [2, 3], [[0, 0], [1, 1]]), tf.batch_to_space(tf.reshape(x, [4, 2, 4, 2]), [2, 2], [[0, 1], [2, 0]]),
        tf.broadcast_to(x[0, 0], [2, 4, 2]), tf.roll(x, 1, 1)]


@case('indices', lambda: [floats(5, 2), np.int32([2, 0, 2, 4, 0]), np.int32([0, 0, 1, 2, 2])])
def _():
    m = tf.math
    return lambda x, ids, ordered: [
        tf.one_hot(ids, 4), tf.one_hot(ids, 5, 3, -1, axis=0), tf.scatter_nd(ids[:, None], x, [6, 2]), *tf.unique(ids),
        m.segment_sum(x, ordered), m.unsorted_segment_sum(x, ids, 6), m.unsorted_segment_max(x, ids, 6),
        m.unsorted_segment_min(x, ids, 6), m.unsorted_segment_prod(x, ids, 6), tf.gather(x, ids), tf.sort(x, 0),
        tf.reverse_sequence(x, [3, 1], 0, 1), tf.linalg.diag(x), tf.linalg.set_diag(x, x[0]), tf.tensor_scatter_nd_update(x, [[1], [3]], x[:2]),
        raw.SparseToDense(sparse_indices=ids[2:4], output_shape=[6], sparse_values=x[0], default_value=7.),
        tf.range(ids[1], ids[3] * 2, 3), tf.range(x[0, 0], 4., 1.5), tf.fill(ids[2:4], x[1, 1]),
        xla.dynamic_update_slice(x, x[:2, :1] * 2, ids[3:])]


@case('shapes', lambda n: [floats(n, 1, 4)], free=[0], plain=True)
def _():
    return lambda x: [tf.shape(x), tf.shape(x, 'int64'), tf.size(x), tf.squeeze(x, 1), tf.expand_dims(x, -1),
                      tf.reshape(x, [tf.shape(x)[0] * 2, -1]), tf.zeros_like(x), tf.ones([tf.shape(x)[0], 2]),
                      tf.broadcast_to(x, tf.broadcast_dynamic_shape(tf.shape(x), [2, 1])), x[1:], tf.range(tf.shape(x)[0])]


@case('convolutions', lambda: [floats(1, 6, 5, 4)], 'float', 'float16', 'int8', 'uint8', 'int8 per tensor', 'int16', 'mixed')
def _():
    drawn = {'bias_initializer': 'random_normal'}
    parts = [layers.Conv2D(3, (3, 2), (2, 1), 'same', activation='relu6', **drawn), layers.Conv2D(2, 2, 3, **drawn),
             layers.Conv2D(2, 2, dilation_rate=(2, 3), activation='relu'),
             lambda x: tf.nn.conv2d(x, floats(3, 3, 2, 4), 2, 'VALID') + floats(4),
             layers.DepthwiseConv2D(3, 2, 'same', 2, activation='relu', **drawn),
             layers.DepthwiseConv2D((2, 3), dilation_rate=2), layers.SeparableConv2D(2, 3, activation='tanh'),
             layers.Conv2DTranspose(2, 3, 2, 'same', activation='relu', **drawn), layers.Conv2DTranspose(2, (2, 3), (1, 2), **drawn)]
    return lambda x: [part(x) for part in parts]


@case('volumes and rows', lambda: [floats(1, 3, 4, 5, 2), floats(2, 9, 3)])
def _():
    volumes = [layers.Conv3D(2, (2, 3, 2), (1, 2, 3), 'same', activation='relu', bias_initializer='ones'),
               layers.Conv3DTranspose(1, 2, (1, 2, 1), 'same')]
    rows = [layers.Conv1D(2, 3, padding='causal', dilation_rate=2), layers.Conv1DTranspose(1, 3, 2), layers.MaxPool1D(),
            layers.AveragePooling1D(3, padding='same'), layers.UpSampling1D(), layers.DepthwiseConv1D(3, 2)]
    return lambda x, y: [part(x) for part in volumes] + [part(y) for part in rows]


@case('pools and resizes', lambda: [floats(1, 5, 6, 2)], 'float', 'int8', 'uint8', 'int16')
def _():
    corners = [{}, {'align_corners': True}, {'half_pixel_centers': True}]
    prelu = layers.PReLU('random_normal', shared_axes=[1, 2])
    return lambda x: [
        *(pool(x, size, strides, padding) for pool in (tf.nn.max_pool2d, tf.nn.avg_pool2d)
          for size, strides, padding in ((2, 2, 'VALID'), ((3, 2), (2, 1), 'SAME'), (7, 4, 'SAME'))),
        *(resize(images=x, size=size, **options) for resize in (raw.ResizeBilinear, raw.ResizeNearestNeighbor)
          for size in ((8, 7), (3, 2)) for options in corners),
        tf.nn.relu(tf.nn.avg_pool2d(x, 3, 2, 'SAME')), tf.nn.local_response_normalization(x, 1, 2, 0.5, 0.7), prelu(x)]


@case('products', lambda: [floats(2, 3, 4), floats(4, 3), floats(2, 1, 3, 4)], 'float', 'int8', 'int8 per tensor', 'int16')
def _():
    dense = layers.Dense(5, 'relu', bias_initializer='random_normal')
    return lambda a, b, c: [dense(a), a @ b, tf.matmul(a, c, transpose_b=True), tf.matmul(a, c[:, 0], transpose_a=True),
                            b @ floats(3, 2), a @ floats(2, 4, 2), tf.einsum('bij,bkj->bik', a, a)]


@case('large weights', lambda: [floats(1, 3, 3, 16), ints(2, 3, low=0, high=70)], 'weights', 'float16')
def _():
    def drawn(*shape):
        return ints(*shape, low=-2, high=3).astype('float32') / 7
    return lambda x, ids: [tf.nn.conv2d(x, drawn(3, 3, 16, 8), 1, 'SAME'), tf.reshape(x, [1, -1]) @ drawn(144, 8),
                           tf.nn.depthwise_conv2d(x, drawn(3, 3, 16, 8), [1] * 4, 'VALID'), tf.gather(drawn(70, 16), ids),
                           x[0] @ drawn(3, 16, 24), tf.nn.conv2d_transpose(x, drawn(4, 4, 4, 16), [1, 3, 3, 4], 1)]


@case('pruned weights', lambda: [floats(1, 2, 2, 16)], 'sparse')
def _():
    blocks = np.repeat(np.random.rand(4, 8) < 0.2, 4, 0)
    return lambda x: [tf.nn.conv2d(x, floats(1, 1, 16, 8) * (np.random.rand(16, 8) < 0.15), 1, 'SAME'),
                      tf.reshape(x, [4, 16]) @ (floats(16, 8) * blocks)]


@case('spectra', lambda: [floats(2, 40), floats(2, 3, 5)])
def _():
    def function(x, y):
        spectrum = tf.signal.rfft2d(y, [4, 4])
        return [tf.abs(tf.signal.stft(x, 12, 8, 16)), tf.signal.rfft(x, [8]), spectrum, tf.math.real(spectrum),
                tf.math.imag(spectrum), tf.signal.rfft2d(y, [2, 8]), spectrum * spectrum]
    return function


@case('suppression', lambda: [np.sort(floats(12, 2, 2, low=0, high=1), 1).reshape(12, 4), np.random.permutation(12).astype('float32') / 16])
def _():
    def function(boxes, scores):
        common = dict(boxes=boxes, scores=scores, max_output_size=10, iou_threshold=0.1, score_threshold=0.2, pad_to_max_output_size=True)
        return [*raw.NonMaxSuppressionV4(**common), *raw.NonMaxSuppressionV5(**common, soft_nms_sigma=0.5)]
    return function


@case('control flow', lambda n: [floats(n, 2), np.int32(n)], free=[0])
def _():
    def step(i, y):
        return i + 1, tf.cond(i % 2 == 0, lambda: tf.tanh(y @ floats(2, 2)), lambda: y * 2)
    return lambda x, n: [*tf.while_loop(lambda i, _: i < n, step, [0, x]), tf.cond(n > 2, lambda: x[:, :1], lambda: -x),
                         tf.while_loop(lambda y: tf.size(y) < 9, lambda y: [tf.concat([y, y + 1], 0)], [x], [tf.TensorShape([None, 2])])[0]]


@case('recurrent layers', lambda: [floats(2, 5, 3)], 'float', 'float16')
def _():
    parts = [layers.LSTM(3, return_sequences=True), layers.GRU(2, go_backwards=True), layers.SimpleRNN(2),
             layers.Bidirectional(layers.LSTM(2))]
    return lambda x: [part(x) for part in parts]


@case('transformer', lambda: [floats(1, 4, 8)], 'float', 'mixed')
def _():
    attention, norm, groups = layers.MultiHeadAttention(2, 4), layers.LayerNormalization(), layers.GroupNormalization(2)
    return lambda x: [norm(x + attention(x, x, use_causal_mask=True)), groups(x)]


@case('trained for quantization', lambda: [floats(1, 4, 4, 2)], 'float', plain=True)
def _():
    fake = tf.quantization.fake_quant_with_min_max_args
    return lambda x: [fake(tf.nn.conv2d(fake(x, -2, 2), fake(floats(2, 2, 2, 2), -2, 2, narrow_range=True), 1, 'SAME'), -8, 8)]


def saved(module, signatures):
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder, {key: each.get_concrete_function() for key, each in signatures.items()})
        return convert(tf.lite.TFLiteConverter.from_saved_model(folder), 'float', [])


def signatures():
    module = tf.Module()
    module.total, module.count = tf.Variable([1., 2.]), tf.Variable(0)
    pair = tf.TensorSpec([2])

    @tf.function(input_signature=[pair])
    def add(x):
        before = module.total + 0
        module.total.assign_add(x)
        for _ in tf.range(module.count + 1):
            module.total.assign(module.total * 0.5)
        module.count.assign_add(1)
        return {'x': x * 2, 'before': before}

    @tf.function(input_signature=[pair, pair])
    def read(x, y):
        return {'scaled': module.total * x - y, 'count': module.count + 0}

    feeds = [feed for _ in range(3) for feed in (('add', {'x': floats(2)}), ('read', {'x': floats(2), 'y': floats(2)}))]
    return saved(module, {'add': add, 'read': read}), feeds, {'isStateful': True}


def tables():
    module = tf.Module()
    words, numbers = tf.constant(['a', 'bé', '']), tf.constant([5, 6, 7], 'int64')
    module.ids = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(words, numbers), -1)
    module.words = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(numbers, words), '?')

    @tf.function(input_signature=[tf.TensorSpec([3], 'string')])
    def find(text):
        ids = module.ids.lookup(text)
        return {'ids': ids, 'words': module.words.lookup(ids), 'size': module.ids.size()}

    return saved(module, {'find': find}), [('find', {'text': np.array(['bé'.encode(), b'z', b'a'])})], {}


CASES.update({'signatures that share variables': signatures, 'hash tables': tables})
