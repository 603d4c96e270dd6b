// One node of each TF op that has no state, with inputs. TensorFlow.js gives the expected outputs. Where it is
// wrong or refuses, `expected` holds what the op of `tf.raw_ops` gives in TensorFlow 2.19 or, for
// the few that it lacks on a CPU, values worked out by hand.
import {
  artifacts,
  bools,
  complexes,
  type Constant,
  floats,
  ints,
  node,
  placeholder,
  shapeAttr,
  strings,
  wave,
} from './build.js';
import recorded from './fixtures/tensorflow-cases.json';

export interface OpCase {
  op: string;
  inputs: Constant[];
  attrs?: object;
  /** How many outputs to fetch. */
  outputs?: number;
  expected?: Constant[];
  /** The values are drawn at random, so only shapes and dtypes are compared. */
  isRandom?: boolean;
}

const each = (ops: string, inputs: Constant[], attrs?: object, rest?: Partial<OpCase>): OpCase[] =>
  ops.split(' ').map((op) => ({op, inputs, attrs, ...rest}));
const gives = (...expected: Constant[]) => ({expected, outputs: expected.length});

const positive = floats([
  [0.25, 1.5, 2.5],
  [3, 0.75, 9],
]);
const matrix = wave(2, 3);
const image = wave(1, 5, 6, 2);
const volume = wave(1, 3, 4, 4, 2);
const counting = floats([1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 2, 2]);
const window = {strides: [1, 2, 1, 1], padding: 'SAME', data_format: 'NHWC'};
const convolution = {...window, dilations: [1, 1, 1, 1]};
const planar = {strides: [1, 1, 1, 1], padding: 'VALID', data_format: 'NCHW'};
const window3d = {strides: [1, 1, 2, 1, 1], padding: 'SAME', data_format: 'NDHWC'};
const boxes = [
  floats([
    [0, 0, 1, 1],
    [0, 0.1, 1, 1.1],
    [2, 2, 3, 3],
  ]),
  floats([0.5, 0.9, 0.7]),
  ints(3),
  floats(0.5),
];
const spectrum = complexes([1, 0, 2, -1, 0, 3, -1, 1], [4]);
const fused = (ops: string[], count: number) => ({fused_ops: ops, num_args: count, leakyrelu_alpha: 0.3});
const random = {isRandom: true};

/** JSON holds NaN and the infinities as text. */
export const revived = (tensor) =>
  tensor.dtype === 'float32' ? {...tensor, values: tensor.values.map(Number)} : tensor;

/** `fixtures/make-ops.py` has asked TensorFlow. It refuses those without `expected`. */
export const RECORDED: OpCase[] = (recorded as any[]).map((given) => ({
  ...given,
  inputs: given.inputs.map(revived),
  expected: given.expected?.map(revived),
}));

export const OP_CASES: OpCase[] = [
  each(
    'Abs Acos Asin Asinh Atan Atanh Ceil Cos Cosh Elu Erf Exp Expm1 Floor Neg Reciprocal Relu Selu Sigmoid Sign Sin Sinh Softplus Square Tan Tanh Softmax LogSoftmax OnesLike ZerosLike Identity Snapshot StopGradient PlaceholderWithDefault Shape Size Rank NoOp',
    [matrix],
  ),
  each('Log Log1p Rsqrt Sqrt Round Relu6', [positive]),
  each('Acosh', [floats([1, 2.5])]),
  each('IsFinite IsInf IsNan', [floats([1, NaN, -Infinity])]),
  each('LeakyRelu', [matrix], {alpha: 0.3}),
  each('Add AddV2 Sub Mul Div RealDiv FloorMod Maximum Minimum SquaredDifference Atan2 Prelu BiasAdd', [
    matrix,
    floats([0.3, 0.7, 2]),
  ]),
  each(
    'BiasAdd',
    [counting, floats([10, 20])],
    {data_format: 'NCHW'},
    gives(floats([11, 12, 13, 14, 25, 26, 27, 28], [1, 2, 2, 2])),
  ),
  each('FloorDiv', [floats([7, -7]), floats(2)], {}, gives(floats([3, -4]))),
  each('Pow', [positive, matrix]),
  each('DivNoNan', [matrix, floats([0, 2, 4])]),
  each('Div', [ints([7, -7, 7, -7]), ints([2, 2, -2, -2])], {}, gives(ints([3, -3, -3, 3]))),
  each('Mod', [ints([7, -7, 7, -7]), ints([4, 4, -4, -4])], {}, gives(ints([3, -3, 3, -3]))),
  each('BitwiseAnd', [ints([12, 5]), ints([10, 3])], {}, gives(ints([8, 1]))),
  each('AddN', [matrix, positive, matrix]),
  each('ClipByValue', [matrix, floats(-0.5), floats(0.25)]),
  each(
    'FakeQuantWithMinMaxVars',
    [floats([-1, 0.2, 0.9, 5]), floats(-0.4), floats(2.6)],
    {num_bits: 2},
    gives(floats([0, 0, 1, 3])),
  ),
  each('Complex', [matrix, positive]),
  each('Real Imag ComplexAbs FFT IFFT', [spectrum]),
  each('RFFT', [wave(2, 8), ints([8])]),
  each('IRFFT', [complexes([6, 0, -2, 2, -2, 0], [3]), ints([4])], {}, gives(floats([0, 1, 2, 3]))),
  each('IRFFT', [complexes([6, 0, -1.5, Math.sqrt(0.75)], [2]), ints([3])], {}, gives(floats([1, 2, 3]))),
  each('Equal NotEqual Greater GreaterEqual Less LessEqual', [ints([1, 2, 3]), ints(2)]),
  each('LogicalAnd LogicalOr', [bools([1, 1, 0, 0]), bools([1, 0, 1, 0])]),
  each('LogicalNot', [bools([1, 0])]),
  each(
    'Select',
    [
      bools([1, 0]),
      floats([
        [1, 2],
        [3, 4],
      ]),
      floats([
        [5, 6],
        [7, 8],
      ]),
    ],
    {},
    gives(
      floats([
        [1, 2],
        [7, 8],
      ]),
    ),
  ),
  each('SelectV2', [bools([1, 0, 1]), matrix, floats(9)]),
  each('Max Min Mean Prod Sum EuclideanNorm', [image, ints([1, -1])], {keep_dims: true}),
  each('Sum', [matrix, ints([])], {}, gives(matrix)),
  each('Mean', [ints([1, 2, 4]), ints(0)], {}, gives(ints(2))),
  each('All Any', [
    bools([
      [1, 1],
      [1, 0],
    ]),
    ints(1),
  ]),
  each('ArgMax ArgMin', [matrix, ints(1)]),
  each('Cumsum Cumprod', [positive, ints(1)], {exclusive: true, reverse: true}),
  each('Bincount', [ints([1, 1, 3]), ints(5), floats([0.5, 2, 4])]),
  each(
    'DenseBincount',
    [
      ints([
        [1, 1],
        [0, 2],
      ]),
      ints(3),
      floats([]),
    ],
    {binary_output: true},
  ),
  each('Conv1D', [wave(1, 6, 2), wave(3, 2, 4)], {stride: 2, padding: 'SAME', data_format: 'NWC'}),
  each('Conv2D DepthwiseConv2d DepthwiseConv2dNative', [image, wave(3, 2, 2, 3)], {
    ...convolution,
    strides: [1, 2, 2, 1],
  }),
  each('Conv2D', [image, wave(2, 2, 2, 3)], {...convolution, strides: [1, 1, 1, 1], dilations: [1, 2, 3, 1]}),
  each('Conv2D', [image, wave(2, 2, 2, 3)], {
    ...convolution,
    padding: 'EXPLICIT',
    explicit_paddings: [0, 0, 1, 2, 0, 3, 0, 0],
  }),
  each(
    'Conv2D',
    [counting, floats([1, 10], [1, 1, 2, 1])],
    planar,
    gives(floats([51, 62, 73, 84], [1, 1, 2, 2])),
  ),
  each('Conv3D', [volume, wave(2, 2, 2, 2, 3)], {...window3d, dilations: [1, 1, 1, 1, 1]}),
  each('Conv2DBackpropInput', [ints([1, 10, 6, 3]), wave(3, 3, 3, 2), image], convolution),
  each(
    'Conv2dTranspose',
    [ints([1, 2, 2, 1]), floats([1, 2, 3, 4], [2, 2, 1, 1]), floats(2, [1, 1, 1, 1])],
    {strides: [1, 2, 2, 1], padding: 'SAME'},
    gives(floats([2, 4, 6, 8], [1, 2, 2, 1])),
  ),
  each('Dilation2D', [image, wave(2, 2, 2)], {strides: [1, 1, 1, 1], rates: [1, 2, 1, 1], padding: 'VALID'}),
  ['Relu', 'Relu6', 'Elu', 'LeakyRelu', 'Sigmoid'].flatMap((name) =>
    each('_FusedConv2D', [image, wave(3, 3, 2, 4), wave(4)], {
      ...convolution,
      ...fused(['BiasAdd', name], 1),
    }),
  ),
  each(
    '_FusedConv2D FusedDepthwiseConv2dNative',
    [image, wave(3, 3, 2, 1), floats(0.5, [1]), floats(0.25, [1])],
    {...convolution, strides: [1, 1, 1, 1], ...fused(['BiasAdd', 'Prelu'], 2)},
  ),
  each('_FusedConv2D', [image, wave(1, 1, 2, 3), wave(1, 1, 3)], {
    ...convolution,
    ...fused(['NoOp', 'Prelu'], 1),
  }),
  each('_FusedMatMul', [matrix, wave(4, 3), wave(4)], {transpose_b: true, ...fused(['BiasAdd', 'Relu'], 1)}),
  each('MaxPool AvgPool', [image], {...window, ksize: [1, 3, 2, 1]}),
  each('MaxPool', [counting], {...planar, ksize: [1, 1, 2, 2]}, gives(floats([4, 8], [1, 2, 1, 1]))),
  each('MaxPool3D', [volume], {...window3d, ksize: [1, 2, 2, 3, 1]}),
  each('AvgPool3D', [volume], {...window3d, padding: 'VALID', ksize: [1, 2, 2, 3, 1]}),
  each(
    'MaxPoolWithArgmax',
    [image],
    {strides: [1, 2, 2, 1], padding: 'VALID', ksize: [1, 2, 2, 1], include_batch_in_index: true},
    {outputs: 2},
  ),
  each(
    'FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3',
    [image, floats([2, 3]), floats([1, -1]), floats([0.1, 0.2]), floats([0.5, 4])],
    {epsilon: 0.01, is_training: false},
  ),
  each('LRN', [wave(1, 2, 2, 6)], {depth_radius: 2, bias: 1.5, alpha: 0.5, beta: 0.75}),
  each('MatMul', [matrix, wave(2, 4)], {transpose_a: true}),
  each('BatchMatMul BatchMatMulV2', [wave(2, 2, 3), wave(2, 4, 3)], {adj_y: true}),
  each('Einsum', [matrix, wave(3, 4)], {equation: 'ij,jk->ki'}),
  each(
    'MatrixBandPart',
    [
      floats([
        [1, 2],
        [3, 4],
        [5, 6],
      ]),
      ints(1),
      ints(-1),
    ],
    {},
    gives(
      floats([
        [1, 2],
        [3, 4],
        [0, 6],
      ]),
    ),
  ),
  each('Fill', [ints([2, 3]), ints(7)], {T: 'DT_INT32'}),
  each('Ones Zeros', [ints([2, 1])], {T: 'DT_INT32'}, {}).map((made) => ({
    ...made,
    ...gives(ints(made.op === 'Ones' ? [[1], [1]] : [[0], [0]])),
  })),
  each('LinSpace', [floats(1), floats(2), ints(5)]),
  each('Range', [ints(1), ints(8), ints(3)], {Tidx: 'DT_INT32'}),
  each('OneHot', [ints([0, 2]), ints(3), floats(5), floats(-1)], {T: 'DT_FLOAT'}),
  each(
    'OneHot',
    [ints([0, 2]), ints(3), ints(1), ints(0)],
    {axis: 0},
    gives(
      ints([
        [1, 0],
        [0, 0],
        [0, 1],
      ]),
    ),
  ),
  each('RandomStandardNormal RandomUniform TruncatedNormal', [ints([2, 3])], {dtype: 'DT_FLOAT'}, random),
  each('RandomUniformInt', [ints([4]), ints(0), ints(9)], {}, {...random, ...gives(ints([0, 0, 0, 0]))}),
  each('Multinomial', [matrix, ints(4)], {}, random),
  each('Cast', [floats([1.7, -1.7, 0])], {DstT: 'DT_INT64'}),
  each('Cast', [floats([1.7, 0])], {DstT: 'DT_BOOL'}),
  each('IdentityN', [matrix, image], {}, {outputs: 2}),
  each('ShapeN', [matrix, image], {}, gives(ints([2, 3]), ints([1, 5, 6, 2]))),
  each('Print', [matrix], {message: 'Print: '}, gives(matrix)),
  each('Reshape', [image, ints([-1, 4])]),
  each('ExpandDims', [matrix, ints(-1)]),
  each('Squeeze', [wave(1, 2, 1)], {squeeze_dims: [2]}),
  each('Squeeze', [wave(1, 2, 1)], {squeeze_dims: []}),
  each('EnsureShape', [matrix], {shape: shapeAttr([-1, 3])}, gives(matrix)),
  each('BroadcastTo', [matrix, ints([2, 2, 3])]),
  each('BroadcastArgs', [ints([2, 1]), ints([4, 1, 3])]),
  each('Transpose', [image, ints([3, 1, 0, 2])]),
  each('ReverseV2', [image, ints([1, -1])]),
  each('Reverse', [matrix, bools([0, 1])]),
  each('Tile', [matrix, ints([2, 2])]),
  each('Pad', [
    matrix,
    ints([
      [1, 0],
      [0, 2],
    ]),
  ]),
  each('PadV2', [
    matrix,
    ints([
      [1, 0],
      [0, 2],
    ]),
    floats(7),
  ]),
  each(
    'MirrorPad',
    [
      matrix,
      ints([
        [1, 0],
        [0, 2],
      ]),
    ],
    {mode: 'REFLECT'},
  ),
  each('SpaceToBatchND', [
    image,
    ints([2, 3]),
    ints([
      [1, 0],
      [0, 0],
    ]),
  ]),
  each('BatchToSpaceND', [
    wave(4, 2, 2, 1),
    ints([2, 2]),
    ints([
      [1, 0],
      [0, 1],
    ]),
  ]),
  each('DepthToSpace', [wave(1, 2, 2, 8)], {block_size: 2, data_format: 'NHWC'}),
  each('Slice', [image, ints([0, 1, 2, 0]), ints([1, -1, 2, 1])]),
  each(
    'StridedSlice',
    [matrix, ints([1, 0]), ints([2, 3]), ints([1, 2])],
    {shrink_axis_mask: 1},
    gives(floats([matrix.values[3], matrix.values[5]])),
  ),
  each('StridedSlice', [image, ints([0, 1, 2]), ints([1, 4, 0]), ints([1, 1, 1])], {end_mask: 4}),
  each(
    'StridedSlice',
    [counting, ints([0, 0, 0]), ints([0, 0, 0]), ints([1, 1, -1])],
    {ellipsis_mask: 1, new_axis_mask: 2, begin_mask: 4, end_mask: 4},
    gives(floats([2, 1, 4, 3, 6, 5, 8, 7], [1, 2, 2, 1, 2])),
  ),
  each('Concat', [ints(1), matrix, positive], {N: 2}),
  each('ConcatV2', [matrix, positive, ints(-1)], {N: 2}),
  each('Split', [ints(2), image], {num_split: 3}, {outputs: 3}),
  each('SplitV', [image, ints([1, -1]), ints(1)], {num_split: 2}, {outputs: 2}),
  each('Pack', [matrix, positive], {axis: 1}),
  each('Pack', [floats([1, 2]), floats([[3, 4]])], {axis: 0}),
  each('Unpack', [matrix], {axis: 1, num: 3}, {outputs: 3}),
  each('Gather', [matrix, ints([1, 1, 0])]),
  each('GatherV2', [matrix, ints([[2], [0]]), ints(1)], {batch_dims: 1}),
  each('GatherNd', [
    matrix,
    ints([
      [1, 2],
      [0, 1],
    ]),
  ]),
  each('ScatterNd', [ints([[1], [3], [1]]), floats([1, 2, 4]), ints([5])]),
  each('TensorScatterUpdate', [matrix, ints([[1, 2]]), floats([9])]),
  each('SparseToDense', [
    ints([
      [0, 1],
      [1, 0],
    ]),
    ints([2, 2]),
    floats([3, 4]),
    floats(-1),
  ]),
  each('LowerBound UpperBound', [floats([[1, 2, 2, 5]]), floats([[2, 6]])]),
  each('TopKV2', [matrix, ints(2)], {sorted: true}, {outputs: 2}),
  each('Unique', [ints([4, 1, 4, 2])], {}, {outputs: 2}),
  each(
    'UniqueV2',
    [
      ints([
        [1, 1, 2],
        [3, 3, 3],
      ]),
      ints([1]),
    ],
    {},
    gives(
      ints([
        [1, 2],
        [3, 3],
      ]),
      ints([0, 0, 1]),
    ),
  ),
  each('Where', [
    floats([
      [0, 2, 0],
      [1, 0, 3],
    ]),
  ]),
  each('Where', [bools([0, 0])]),
  each('ListDiff', [ints([1, 2, 3, 4]), ints([3, 1])], {}, {outputs: 2}),
  each('ResizeBilinear ResizeNearestNeighbor', [image, ints([7, 4])], {half_pixel_centers: true}),
  each(
    'ResizeNearestNeighbor',
    [ints([3], [1, 1, 1, 1]), ints([1, 2])],
    {},
    gives(ints([3, 3], [1, 1, 2, 1])),
  ),
  each('CropAndResize', [image, floats([[0.1, 0.2, 0.9, 1.3]]), ints([0]), ints([3, 3])], {
    method: 'bilinear',
    extrapolation_value: 0.5,
  }),
  each(
    'ImageProjectiveTransformV3',
    [image, floats([[1, 0.2, 0.3, 0, 1, 0.6, 0, 0]]), ints([5, 6]), floats(2)],
    {interpolation: 'BILINEAR', fill_mode: 'CONSTANT'},
  ),
  each('NonMaxSuppressionV2', boxes),
  each('NonMaxSuppressionV3', [...boxes, floats(0.8)]),
  each('NonMaxSuppressionV4', [...boxes, floats(0)], {pad_to_max_output_size: true}, {outputs: 2}),
  each(
    'NonMaxSuppressionV5',
    [...boxes, floats(0), floats(0)],
    {pad_to_max_output_size: true},
    gives(ints([1, 2, 0]), floats([0.9, 0.7, 0]), ints(2)),
  ),
  each(
    'SparseFillEmptyRows',
    [
      ints([
        [0, 1],
        [2, 0],
      ]),
      floats([3, 4]),
      ints([3, 2]),
      floats(-1),
    ],
    {},
    gives(
      ints([
        [0, 1],
        [1, 0],
        [2, 0],
      ]),
      floats([3, -1, 4]),
      bools([0, 1, 0]),
      ints([0, 2]),
    ),
  ),
  each(
    'SparseReshape',
    [
      ints([
        [0, 1],
        [1, 2],
      ]),
      ints([2, 3]),
      ints([-1, 2]),
    ],
    {},
    {outputs: 2},
  ),
  each('SparseSegmentMean SparseSegmentSum', [wave(3, 2), ints([0, 2, 1]), ints([0, 0, 2])]),
  each(
    'RaggedGather',
    [ints([0, 2, 3]), floats([1, 2, 3]), ints([1, 0])],
    {OUTPUT_RAGGED_RANK: 1},
    gives(ints([0, 1, 3]), floats([3, 1, 2])),
  ),
  each(
    'RaggedRange',
    [ints([0, 5]), ints([2, 8]), ints(1)],
    {},
    gives(ints([0, 2, 5]), ints([0, 1, 5, 6, 7])),
  ),
  each(
    'RaggedTensorToTensor',
    [ints([-1, -1]), floats([1, 2, 3]), floats(9), ints([0, 2, 3])],
    {row_partition_types: ['ROW_SPLITS']},
    gives(
      floats([
        [1, 2],
        [3, 9],
      ]),
    ),
  ),
  each(
    'StaticRegexReplace',
    [strings(['Né 12', 'b'])],
    {pattern: '(\\d)(\\d)', rewrite: 'É$\\2\\1', replace_global: true},
    gives(strings(['Né É$21', 'b'])),
  ),
  each(
    'StringNGrams',
    [strings(['a', 'b', 'c']), ints([0, 3])],
    {
      separator: '|',
      ngram_widths: [2],
      left_pad: 'LP',
      right_pad: 'RP',
      pad_width: 1,
      preserve_short_sequences: false,
    },
    gives(strings(['LP|a', 'a|b', 'b|c', 'c|RP']), ints([0, 4])),
  ),
  each('StringSplit', [strings(['a b', 'c']), strings(' ')], {skip_empty: true}, {outputs: 3}),
  each('StringToHashBucketFast', [strings(['a', 'hello'])], {num_buckets: 1000}),
  each('Assert', [bools(1), matrix], {summarize: 2}, gives(bools(1))),
  each('PrintV2', [strings('hello')], {output_stream: 'stdout'}, gives(strings('hello'))),
  RECORDED.filter(({expected}) => expected),
].flat();

/** A model of the case's one node, whose inputs are all weights or all placeholders, and the names to fetch. */
export function modelOf({op, inputs, attrs, outputs = 1}: OpCase, areWeights = false) {
  const named = Object.fromEntries(inputs.map((input, index) => [`input${index}`, input]));
  const feeds = areWeights ? {} : named;
  const placeholders = Object.entries(feeds).map(([name, {dtype}]) => placeholder(name, dtype));
  return {
    artifacts: artifacts(
      [...placeholders, node('y', op, Object.keys(named), attrs)],
      areWeights ? named : {},
    ),
    feeds,
    fetches: Array.from({length: outputs}, (_, index) => `y:${index}`),
  };
}
