"""Cases of one op each, put together by hand: those that older converters or other tools write."""
import struct
from dataclasses import dataclass

import numpy as np
from flatbuffers import flexbuffers
from tensorflow.lite.python import schema_py_generated as schema
from tensorflow.lite.tools import flatbuffer_utils

from converted import floats, ints

CASES = {}
RELU, RELU_N1_TO_1, RELU6, TANH = 1, 2, 3, 4
VALID = 1


@dataclass
class T:
    """A tensor. Its role is 'constant', 'input', 'state' or 'output'."""
    array: np.ndarray
    role: str = 'constant'
    scale: object = None
    zero: int = 0
    axis: int = 0
    type: str = None
    data: bytes = None
    sparsity: object = None
    name: str = None


def fed(array, **more):
    return T(array, 'input', **more)


def state(*shape, dtype='float32', **more):
    return T(np.zeros(shape, dtype), 'state', **more)


def result(*shape, dtype='float32', **more):
    return T(np.zeros(shape, dtype), 'output', **more)


def table(kind, **fields):
    made = getattr(schema, f'{kind}T')()
    assert all(hasattr(made, name) for name in fields), fields
    vars(made).update(fields)
    return made


def assemble(op, inputs, outputs, kind=None, custom=None, version=1, inner=(), **options):
    buffers, tensors = [table('Buffer')], []

    def add(tensor):
        if tensor is None:
            return -1
        tensor = tensor if isinstance(tensor, T) else T(tensor)
        if tensor.role == 'constant':
            buffers.append(table('Buffer', data=np.frombuffer(tensor.data or tensor.array.tobytes(), 'uint8')))
        scales = tensor.scale is not None and np.float32(tensor.scale).ravel()
        tensors.append(table(
            'Tensor', name=tensor.name or f't{len(tensors):02}', shape=list(tensor.array.shape), isVariable=tensor.role == 'state',
            type=getattr(schema.TensorType, (tensor.type or tensor.array.dtype.name).upper()), sparsity=tensor.sparsity,
            buffer=len(buffers) - 1 if tensor.role == 'constant' else 0,
            quantization=None if scales is False else table(
                'QuantizationParameters', scale=scales, zeroPoint=[tensor.zero] * len(scales), quantizedDimension=tensor.axis)))
        return len(tensors) - 1

    operator = table('Operator', inputs=[*map(add, inputs)], outputs=[*map(add, outputs)], intermediates=[*map(add, inner)],
                     customOptions=custom and list(custom))
    if kind:
        union, field = ('BuiltinOptions', 'builtinOptions') if hasattr(schema.BuiltinOptions, f'{kind}Options') else ('BuiltinOptions2', 'builtinOptions2')
        vars(operator).update({f'{field}Type': getattr(getattr(schema, union), f'{kind}Options'), field: table(f'{kind}Options', **options)})
    number = getattr(schema.BuiltinOperator, 'CUSTOM' if custom else op)
    code = table('OperatorCode', builtinCode=number, deprecatedBuiltinCode=min(number, 127), customCode=custom and op, version=version)
    given = [(index, tensor) for index, tensor in zip(operator.inputs, inputs) if getattr(tensor, 'role', '') == 'input']
    graph = table('SubGraph', tensors=tensors, operators=[operator], inputs=[index for index, _ in given], outputs=operator.outputs)
    model = table('Model', version=3, operatorCodes=[code], subgraphs=[graph], buffers=buffers)
    return flatbuffer_utils.convert_object_to_bytearray(model), [tensor.array for _, tensor in given]


def case(name, make, **settings):
    """A case with a state is run three times, so that each run starts from the one before."""
    def build():
        file, feed = make()
        return file, [feed] * (3 if settings.get('isStateful') else 1), dict(settings)
    CASES[name] = build


def weights(*shape):
    return floats(*shape, low=-0.7, high=0.7)


def int8s(*shape, **more):
    return T(ints(*shape, low=-127, high=128, dtype='int8'), **{'scale': 0.005, **more})


def uint8s(*shape, role='constant', scale=0.02, zero=120):
    return T(ints(*shape, low=0, high=256, dtype='uint8'), role, scale, zero)


def lstm_weights(coupled=False, peepholes=False, outputs=4, matrix=weights, diagonal=False, bias=lambda: weights(4)):
    """For 3 inputs and 4 units. With fewer outputs, there is a projection."""
    def gates(make):
        return [None if coupled else make(), make(), make(), make()]
    peeps = gates(lambda: matrix(4))[:3] if peepholes else [None] * 3
    projection = [matrix(outputs, 4), weights(outputs)] if outputs < 4 else [None, None]
    return [*gates(lambda: matrix(4, 3)), *gates(lambda: matrix(4) if diagonal else matrix(4, outputs)), *peeps, *gates(bias), *projection]


def lstm(x, op='UNIDIRECTIONAL_SEQUENCE_LSTM', kind='UnidirectionalSequenceLSTM', norms=False, options={}, **form):
    outputs = form.get('outputs', 4)
    scales = [weights(4) if norms else None for _ in range(4)]
    return assemble(op, [fed(floats(*x)), *lstm_weights(**form), state(2, outputs), state(2, 4), *scales], [result(*x[:-1], outputs)],
                    kind, **{'fusedActivationFunction': TANH, **options})


def quantized_lstm():
    form = lstm_weights(matrix=int8s, bias=lambda: T(ints(4, low=-3000, high=3000), scale=0.02 * 0.005))
    hidden = {'dtype': 'int8', 'scale': 1 / 128, 'zero': 3}
    inner = [result(0) for _ in range(4)] + [result(0, **hidden)]
    return assemble('UNIDIRECTIONAL_SEQUENCE_LSTM',
                    [int8s(2, 5, 3, role='input', scale=0.02, zero=-4), *form, state(2, 4, **hidden), state(2, 4, dtype='int16', scale=2 ** -12), *[None] * 4],
                    [result(2, 5, 4, **hidden)], 'UnidirectionalSequenceLSTM', inner=inner, fusedActivationFunction=TANH)


def both_ways_lstm(merges, time_major, auxiliary=None):
    x = (5, 2, 3) if time_major else (2, 5, 3)
    more = [fed(floats(*x)) if auxiliary else None] + [weights(4, 3) if auxiliary == 'weighted' else None for _ in range(8)]
    outputs = [result(*x[:2], 8)] if merges else [result(*x[:2], 4), result(*x[:2], 4)]
    return assemble('BIDIRECTIONAL_SEQUENCE_LSTM', [fed(floats(*x)), *lstm_weights(), *lstm_weights(peepholes=True), *(state(2, 4) for _ in range(4)), *more],
                    outputs, 'BidirectionalSequenceLSTM', fusedActivationFunction=TANH, mergeOutputs=merges, timeMajor=time_major)


def rnn_weights():
    return [weights(4, 3), weights(4, 4), weights(4), state(2, 4)]


for name, make in {
    'LSTM': lambda: lstm((2, 5, 3)),
    'LSTM, time major and clipped': lambda: lstm((5, 2, 3), outputs=2, options={'timeMajor': True, 'cellClip': 0.4, 'projClip': 0.3}),
    'LSTM, coupled with peepholes': lambda: lstm((2, 5, 3), coupled=True, peepholes=True, options={'fusedActivationFunction': RELU}),
    'LSTM, normalized': lambda: lstm((2, 5, 3), norms=True, peepholes=True),
    'LSTM, diagonal': lambda: lstm((2, 5, 3), diagonal=True, options={'diagonalRecurrentTensors': True}),
    'LSTM, one step': lambda: lstm((2, 3), 'LSTM', 'LSTM', outputs=3),
    'LSTM, both ways': lambda: both_ways_lstm(False, True),
    'LSTM, both ways and batch major': lambda: both_ways_lstm(False, False),
    'LSTM, both ways with two inputs': lambda: both_ways_lstm(False, True, 'plain'),
    'LSTM, both ways with more weights': lambda: both_ways_lstm(True, True, 'weighted'),
    'RNN, one step': lambda: assemble('RNN', [fed(floats(2, 3)), *rnn_weights()], [result(2, 4)], 'RNN', fusedActivationFunction=RELU),
    'RNN': lambda: assemble('UNIDIRECTIONAL_SEQUENCE_RNN', [fed(floats(2, 5, 3)), *rnn_weights()], [result(2, 5, 4)], 'SequenceRNN', fusedActivationFunction=TANH),
    'RNN, both ways': lambda: assemble('BIDIRECTIONAL_SEQUENCE_RNN', [fed(floats(5, 2, 3)), *rnn_weights(), *rnn_weights(), fed(floats(5, 2, 3)), weights(4, 3), weights(4, 3)],
                                       [result(5, 2, 8)], 'BidirectionalSequenceRNN', fusedActivationFunction=TANH, timeMajor=True, mergeOutputs=True),
    'SVDF': lambda: assemble('SVDF', [fed(floats(2, 3)), weights(6, 3), weights(6, 4), weights(3), state(2, 24)], [result(2, 3)], 'SVDF', rank=2, fusedActivationFunction=RELU),
}.items():
    case(name, make, isStateful=True)
case('LSTM, int8 weights', lambda: lstm((2, 5, 3), matrix=int8s), isStateful=True, tolerance=0.03)
case('LSTM, int8', quantized_lstm, isStateful=True, steps=2)


def old(*shape, scale=0.1, zero=100):
    return result(*shape, dtype='uint8', scale=scale, zero=zero)


def old_bias(count):
    return T(ints(count, low=-5000, high=5000), scale=0.02 * 0.02)


def image(channels=2):
    return uint8s(1, 5, 6, channels, role='input')


strided = {'strideW': 1, 'strideH': 2}
for name, make in {
    'CONV_2D': lambda: assemble('CONV_2D', [image(), uint8s(3, 2, 3, 2), old_bias(3)], [old(1, 3, 6, 3)], 'Conv2D', **strided, fusedActivationFunction=RELU6),
    'DEPTHWISE_CONV_2D': lambda: assemble('DEPTHWISE_CONV_2D', [image(), uint8s(1, 3, 3, 4), old_bias(4)], [old(1, 3, 6, 4)], 'DepthwiseConv2D', **strided, depthMultiplier=2),
    'FULLY_CONNECTED': lambda: assemble('FULLY_CONNECTED', [image(), uint8s(3, 12), old_bias(3)], [old(5, 3)], 'FullyConnected', fusedActivationFunction=RELU_N1_TO_1),
    'AVERAGE_POOL_2D': lambda: assemble('AVERAGE_POOL_2D', [image()], [old(1, 3, 6, 2, scale=0.02, zero=120)], 'Pool2D', **strided, filterWidth=3, filterHeight=2),
}.items():
    case(f'{name}, uint8 throughout', make)
case('CONCATENATION, uint8 throughout', lambda: assemble('CONCATENATION', [image(), uint8s(1, 5, 6, 1, scale=0.03)], [old(1, 5, 6, 3, scale=0.035)], 'Concatenation', axis=3), steps=1)
case('SOFTMAX, uint8 throughout', lambda: assemble('SOFTMAX', [image()], [old(1, 5, 6, 2, scale=1 / 256, zero=0)], 'Softmax', beta=0.7), steps=1)
case('PAD, uint8 throughout', lambda: assemble('PAD', [uint8s(2, 2, role='input'), np.int32([[1, 0], [0, 2]])], [old(3, 4, scale=0.02, zero=120)]))


def nibbles(*shape, **more):
    values = ints(*shape, low=-7, high=8, dtype='int8')
    low, high = (values.ravel().view('uint8') & 15).reshape(-1, 2).T
    return T(values, type='int4', data=(low | high << 4).tobytes(), **more)


def sparse(dtype):
    """Blocks of 2 × 3, with the columns of blocks before their rows. The output has the name that the interpreter gives it."""
    def level(size=0, segments=None, indices=None):
        if segments is None:
            return table('DimensionMetadata', denseSize=size)
        return table('DimensionMetadata', format=1, arraySegmentsType=2, arraySegments=table('Uint16Vector', values=segments),
                     arrayIndicesType=1, arrayIndices=table('Int32Vector', values=indices))
    levels = [level(2), level(segments=[0, 1, 3], indices=[1, 0, 1]), level(2), level(3)]
    layout = table('SparsityParameters', traversalOrder=[1, 0, 2, 3], blockMap=[0, 1], dimMetadata=levels)
    return assemble('DENSIFY', [T(np.zeros((4, 6), dtype), data=ints(18, dtype=dtype).tobytes(), sparsity=layout)], [result(4, 6, dtype=dtype, name='Densify_output')])


def detection(quantized=False, **options):
    def given(array):
        return fed(np.uint8(array * 100 + 120), scale=0.01, zero=120) if quantized else fed(array)
    scores = np.random.permutation(80).reshape(1, 20, 4).astype('float32') / 80
    anchors = np.hstack([floats(20, 2, low=0, high=1), floats(20, 2, low=0.3, high=0.6)])
    options = {'max_detections': 6, 'max_classes_per_detection': 1, 'num_classes': 3, 'nms_score_threshold': 0.3, 'nms_iou_threshold': 0.2,
               'y_scale': 10., 'x_scale': 8., 'h_scale': 5., 'w_scale': 4., **options}
    return assemble('TFLite_Detection_PostProcess', [given(floats(1, 20, 4, low=-1, high=1)), given(scores), given(anchors)],
                    [result() for _ in range(4)], custom=flexbuffers.Dumps(options))


def transposed(padding, side, size):
    return assemble('Convolution2DTransposeBias', [fed(floats(1, 3, 4, 2)), weights(3, side, side, 2), weights(3)],
                    [result(1, *size, 3)], custom=struct.pack('3i', padding, 2, 2))


for name, make in {
    'sparse blocks of float32': lambda: sparse('float32'),
    'sparse blocks of int8': lambda: sparse('int8'),
    'detection': detection,
    'detection, uint8': lambda: detection(True),
    'detection by class': lambda: detection(use_regular_nms=True, detections_per_class=3),
    'detection with no background': lambda: detection(num_classes=4, nms_score_threshold=0.),
    'Convolution2DTransposeBias, same': lambda: transposed(1, 2, (6, 8)),
    'Convolution2DTransposeBias, overlapping': lambda: transposed(1, 4, (6, 8)),
    'Convolution2DTransposeBias, valid': lambda: transposed(2, 3, (7, 9)),
    'CONV_2D, strided and dilated': lambda: assemble('CONV_2D', [fed(floats(1, 7, 6, 2)), weights(2, 2, 3, 2), weights(2)], [result(1, 4, 6, 2)], 'Conv2D', **strided, dilationHFactor=3, dilationWFactor=2),
    'TRANSPOSE_CONV to a longer output': lambda: assemble('TRANSPOSE_CONV', [np.int32([1, 8, 6, 2]), weights(2, 3, 3, 2), fed(floats(1, 3, 4, 2))], [result(1, 8, 6, 2)], 'TransposeConv', **strided, padding=VALID),
    'CONV_3D, dilated': lambda: assemble('CONV_3D', [fed(floats(1, 3, 4, 5, 2)), weights(2, 2, 2, 2, 1)], [result(1, 3, 2, 5, 1)], 'Conv3D', **strided, strideD=1, dilationDFactor=2, dilationWFactor=3),
    'GELU': lambda: assemble('GELU', [fed(floats(9) * 3)], [result(9)], 'Gelu'),
    'L2_POOL_2D': lambda: assemble('L2_POOL_2D', [fed(floats(1, 5, 4, 2))], [result(1, 3, 4, 2)], 'Pool2D', **strided, filterWidth=3, filterHeight=2),
    'RESHAPE by its option': lambda: assemble('RESHAPE', [fed(floats(2, 3))], [result(3, 2)], 'Reshape', newShape=[3, -1]),
    'RESHAPE to a scalar': lambda: assemble('RESHAPE', [fed(floats(1, 1))], [result()], 'Reshape', newShape=[0]),
    'STRIDED_SLICE with offsets': lambda: assemble('STRIDED_SLICE', [fed(floats(4, 5)), np.int32([1, 2]), np.int32([2, 3]), np.int32([1, 2])], [result(2, 2)], 'StridedSlice', offset=True),
    'SUM over an axis given twice': lambda: assemble('SUM', [fed(floats(2, 3)), np.int32([1, -1])], [result(2)], 'Reducer'),
    'MEAN over no axes': lambda: assemble('MEAN', [fed(floats(2, 3)), np.int32([])], [result(2, 3)], 'Reducer'),
    'FAKE_QUANT': lambda: assemble('FAKE_QUANT', [fed(floats(9))], [result(9)], 'FakeQuant', min=-1.3, max=1.7, numBits=4),
    'EMBEDDING_LOOKUP, int8 rows': lambda: assemble('EMBEDDING_LOOKUP', [fed(np.int32([2, 0])), int8s(3, 4, scale=[0.1, 0.2, 0.3])], [result(2, 4)]),
    'EMBEDDING_LOOKUP, int4 rows': lambda: assemble('EMBEDDING_LOOKUP', [fed(np.int32([2, 0])), nibbles(3, 4, scale=[0.1, 0.2, 0.3])], [result(2, 4)]),
    'DEQUANTIZE by channel': lambda: assemble('DEQUANTIZE', [int8s(2, 3, 2, role='input', scale=[0.1, 0.2, 0.3], zero=5, axis=1)], [result(2, 3, 2)]),
    'DEQUANTIZE of float16': lambda: assemble('DEQUANTIZE', [fed(np.float16([0.5, -3, 1024]))], [result(3)]),
    'QUANTIZE by channel': lambda: assemble('QUANTIZE', [fed(floats(2, 3, 2))], [result(2, 3, 2, dtype='int8', scale=[0.011, 0.023, 0.37], zero=5, axis=1)]),
    'ADD of int16, which wraps': lambda: assemble('ADD', [fed(np.int16([30000, -30000, 5])), np.int16([9000, -9000, 1])], [result(3, dtype='int16')], 'Add', potScaleInt16=False),
    'FULLY_CONNECTED, int4 weights': lambda: assemble('FULLY_CONNECTED', [int8s(2, 8, role='input', scale=0.02), nibbles(4, 8, scale=0.1), None], [result(2, 4, dtype='int8', scale=0.03)], 'FullyConnected'),
}.items():
    # Only the default delegate has MediaPipe's op, and it gets some of the others wrong.
    case(name, make, plain=not name.startswith('Convolution'))
