// The functions of TensorFlow that Keras 2 records, other than those that keras.ops has with the same meaning.
import {fail} from '../../../core/errors.js';
import {sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {BitwiseAnd, BitwiseOr, BitwiseXor} from '../../../formats/tensorflow/executors/bitwise.js';
import {StopGradient} from '../../../formats/tensorflow/executors/identity.js';
import {Digamma, Erfinv, Lgamma} from '../../../formats/tensorflow/executors/special-functions.js';
import {relu} from '../../../ops/activation.js';
import {add, atan2, div, divNoNan, maximum, mul, sub} from '../../../ops/arithmetic.js';
import {scalar, tensor1d} from '../../../ops/creation.js';
import {gather, gatherND, scatterND, tensorScatterUpdate} from '../../../ops/gathering.js';
import {resizeBilinear, resizeNearestNeighbor} from '../../../ops/image/resizing.js';
import {concat} from '../../../ops/joining.js';
import {bandPart} from '../../../ops/linalg/band-part.js';
import {
  equal,
  isFinite as isFiniteOp,
  isInf,
  isNaN as isNaNOp,
  less,
  logicalXor,
  where,
} from '../../../ops/logic.js';
import * as math from '../../../ops/math.js';
import {broadcastTo, reverse} from '../../../ops/movement.js';
import {localResponseNormalization} from '../../../ops/normalization.js';
import {max, sum} from '../../../ops/reduction.js';
import {cumprod} from '../../../ops/scan.js';
import {eye, range} from '../../../ops/sequences.js';
import {expandDims} from '../../../ops/shaping.js';
import {slice, stridedSlice} from '../../../ops/slicing.js';
import {moments} from '../../../ops/statistics.js';
import {fits, listOf, type Shape, show} from '../../engine/types.js';
import {fromHsv, gray, toHsv} from '../colors.js';
import {alignedWith} from '../normalization.js';
import {
  countNonzero,
  cross,
  diagonal,
  execute,
  roll,
  rotate,
  sorted,
  tensordot,
  vectorNorm,
} from './arrays.js';
import {blocks, convolved, framed, normalized, patches, pooled, resized} from './networks.js';
import {
  alike,
  as,
  type Axes,
  dtypeOf,
  float,
  integers,
  moveAxis,
  operand,
  type Operator,
  operator,
  operatorGroup,
  type Operators,
  table,
  valuesIn,
  X,
  Y,
} from './operator.js';

type Lengths = number | number[];

/** The spatial ones of lengths that may also have one for the batch and the channels. */
function spatial(lengths: Lengths = 1, {rank}: Tensor, format = 'N'): Lengths {
  const list = listOf(lengths);
  return list.length < rank ? lengths : format.startsWith('NC') ? list.slice(2) : list.slice(1, -1);
}

/** The nodes of `compat.v1.image` have TensorFlow 1's grid. */
function legacyResize(resize: typeof resizeBilinear): Operator {
  return operator(`${X} size alignCorners halfPixelCenters`, resize);
}

function filled(shape: Lengths, value: unknown, dtype?: string): Tensor {
  return broadcastTo(as(operand(value), dtype), listOf(shape));
}

function operators(): Operators {
  const pools = ['', '1d', '2d', '3d'].flatMap((rank) => [
    [`maxPool${rank}`, 'max'],
    [`avgPool${rank}`, 'avg'],
  ]);
  return {
    shape: operator(`${X} outType`, (x: Tensor) => tensor1d(x.shape, 'int32')),
    size: operator(`${X} outType`, (x: Tensor) => scalar(x.size, 'int32')),
    rank: operator(X, (x: Tensor) => scalar(x.rank, 'int32')),
    ensureShape: operator(`${X} shape`, (x: Tensor, shape: Shape) =>
      fits(x.shape, shape) ? x : fail(`the shape ${show(x.shape)} is not ${show(shape)}.`),
    ),
    range: operator('start limit delta dtype', (start: number, limit?: number, delta = 1, dtype?: string) =>
      range(
        limit == null ? 0 : start,
        limit ?? start,
        delta,
        dtypeOf(
          dtype ?? ([start, limit ?? 0, delta].every(Number.isInteger) ? 'int32' : 'float32'),
        ) as 'int32',
      ),
    ),
    fill: operator('dims *value', filled),
    ...table(
      {zeros: 0, ones: 1},
      'shape dtype',
      (value) => (shape: Lengths, dtype?: string) => filled(shape, value, dtype),
    ),
    eye: operator(
      'numRows numColumns batchShape dtype',
      (rows: number, columns?: number, batch?: [number], dtype?: string) =>
        as(eye(rows, columns, batch), dtype),
    ),
    sequenceMask: operator(
      '*lengths maxlen dtype',
      (lengths: Tensor, most: number = valuesIn(max(lengths)), dtype?: string) =>
        as(less(range(0, most), float(expandDims(lengths, -1))), dtype),
    ),
    ...table(
      {
        isNan: isNaNOp,
        isInf,
        isFinite: isFiniteOp,
        rint: math.round,
        reciprocalNoNan: (x: Tensor) => divNoNan(1, x),
      },
      X,
      (f) => f,
    ),
    ...table(
      {stopGradient: StopGradient, erfinv: Erfinv, lgamma: Lgamma, digamma: Digamma},
      X,
      (f) => (x: Tensor) => execute(f, [x]),
    ),
    ...table<(a: Tensor, b: Tensor) => Tensor>(
      {
        scalarMul: mul,
        multiplyNoNan: (a, b) => where(equal(b, 0), 0, mul(a, b)),
        xlogy: (a, b) => where(equal(a, 0), 0, mul(a, math.log(b))),
        logicalXor: (a, b) => logicalXor(a.cast('bool'), b.cast('bool')),
        'linalg.cross': cross,
        'linalg.matvec': (a, b) => sum(mul(a, expandDims(b, -2)), -1),
      },
      `${X}|scalar ${Y}|x`,
      (f) => (a: unknown, b: unknown) => f(float(a), float(b)),
    ),
    atan2: operator('*y *x', (a: unknown, b: unknown) => atan2(float(a), float(b))),
    ...table(
      {'bitwise.bitwiseAnd': BitwiseAnd, 'bitwise.bitwiseOr': BitwiseOr, 'bitwise.bitwiseXor': BitwiseXor},
      `${X} ${Y}`,
      (f) => (a: unknown, b: unknown) => execute(f, [a, b].map(integers)),
    ),
    addN: operator(X, (xs: unknown[]) => alike(listOf(xs)).reduce((a, b) => add(a, b))),
    biasAdd: operator(`${X} *bias dataFormat`, (x: Tensor, bias: unknown, format = 'N') =>
      add(x, alignedWith(x, [format.startsWith('NC') ? 1 : x.rank - 1], float(bias))),
    ),
    cumprod: operator(`${X} axis exclusive reverse`, cumprod),
    countNonzero: operator(
      `${X} axis keepdims dtype`,
      (x: Tensor, axes: Axes, keepDims?: boolean, dtype?: string) =>
        as(countNonzero(x, axes, keepDims), dtype),
    ),
    euclideanNorm: operator(`${X} axis keepdims`, (x: Tensor, axes: Axes, keepDims?: boolean) =>
      vectorNorm(x, 'fro', axes, keepDims),
    ),
    norm: operator(
      `${X} ord axis keepdims`,
      (x: Tensor, order: number | string = 'fro', axes?: Axes, keepDims?: boolean) =>
        vectorNorm(x, order, axes, keepDims),
    ),
    'linalg.normalize': operator(
      `${X} ord axis`,
      (x: Tensor, order: number | string = 'fro', axes?: Axes) => {
        const length = vectorNorm(x, order, axes, true);
        return [div(x, length), length];
      },
    ),
    clipByNorm: operator(`${X} *clipNorm axes`, (x: Tensor, most: unknown, axes: Axes) =>
      div(mul(x, float(most)), maximum(vectorNorm(x, 'fro', axes, true), float(most))),
    ),
    moments: operator(`${X} axes keepdims|keepDims`, (...args: [Tensor, Axes, boolean]) =>
      Object.values(moments(...args)),
    ),
    batchNormalization: operator(`${X} *mean *variance *offset *scale varianceEpsilon`, normalized),
    localResponseNormalization: operator(`${X} depthRadius bias alpha beta`, localResponseNormalization),
    crelu: operator(`${X} axis`, (x: Tensor, axis = -1) => relu(concat([x, math.neg(x)], axis))),
    ...table(
      {sort: 0, argsort: 1},
      `${X}|values axis direction stable`,
      (which) =>
        (x: Tensor, axis?: number, direction = 'ASCENDING') =>
          sorted(x, axis, direction === 'ASCENDING')[which],
    ),
    topK: operator(`${X} k sorted indexType`, (x: Tensor, k = 1) => sorted(x, -1, false, k)),
    slice: operator(`${X}|input_ begin size`, slice),
    stridedSlice: operator(
      `${X} begin end strides beginMask endMask ellipsisMask newAxisMask shrinkAxisMask`,
      stridedSlice,
    ),
    gatherNd: operator(`${X}|params *indices batchDims`, (x: unknown, indices: unknown, batchDims = 0) =>
      batchDims
        ? fail('gather_nd with batch_dims is not supported.')
        : gatherND(operand(x), integers(indices)),
    ),
    embeddingLookup: operator('*params *ids', (x: unknown, ids: unknown) =>
      gather(operand(x), integers(ids)),
    ),
    scatterNd: operator('*indices *updates shape', (indices: unknown, updates: unknown, shape: number[]) =>
      scatterND(integers(indices), operand(updates), shape),
    ),
    tensorScatterNdUpdate: operator(
      `${X} *indices *updates`,
      (x: Tensor, indices: unknown, updates: unknown) =>
        tensorScatterUpdate(x, integers(indices), operand(updates, x)),
    ),
    roll: operator(`${X} shift axis`, roll),
    tensordot: operator(`${X} ${Y} axes`, tensordot),
    'linalg.matrixTranspose': operator(X, (x: Tensor) => moveAxis(x, -1, -2)),
    'linalg.bandPart': operator(`${X} numLower numUpper`, bandPart),
    'linalg.diagPart': operator(`${X} k`, (x: Tensor, k?: number) => diagonal(x, k, -2, -1)),
    'linalg.diag': operator('*diagonal', (x: Tensor) =>
      mul(expandDims(x, -1), eye(x.shape.at(-1) as number)),
    ),
    'linalg.trace': operator(X, (x: Tensor) => sum(diagonal(x, 0, -2, -1), -1)),
    ...table({depthToSpace: true, spaceToDepth: false}, `${X} blockSize dataFormat`, (isToSpace) =>
      blocks.bind(null, isToSpace),
    ),
    ...table(
      Object.fromEntries(pools) as Record<string, 'max'>,
      `${X} ksize strides padding dataFormat`,
      (kind) => (x: Tensor, size: Lengths, strides: Lengths, padding: string, format?: string) =>
        pooled(kind, x, spatial(size, x, format), spatial(strides, x, format), padding, format),
    ),
    ...table(
      {conv1d: false, conv2d: false, conv3d: false, convolution: false, depthwiseConv2d: true},
      `${X} *filters|filter strides|stride padding dataFormat dilations|rate useCudnnOnGpu`,
      (isDepthwise) =>
        (
          x: Tensor,
          kernel: unknown,
          strides: Lengths,
          padding: string,
          format?: string,
          dilations?: Lengths,
        ) =>
          convolved(
            isDepthwise,
            x,
            kernel,
            spatial(strides, x, format),
            padding,
            format,
            spatial(dilations, x, format),
          ),
    ),
    'image.resize': operator(`${X} size method antialias`, resized),
    'compat.v1.image.resizeBilinear': legacyResize(resizeBilinear),
    'compat.v1.image.resizeNearestNeighbor': legacyResize(resizeNearestNeighbor),
    'image.extractPatches': operator(`${X} sizes strides rates padding`, patches),
    'image.flipLeftRight': operator(X, (x: Tensor) => reverse(x, -2)),
    'image.flipUpDown': operator(X, (x: Tensor) => reverse(x, -3)),
    'image.transpose': operator(X, (x: Tensor) => moveAxis(x, -2, -3)),
    'image.rot90': operator(`${X} k`, (x: Tensor, turns?: number) => rotate(x, turns, [-3, -2])),
    ...table(
      {'image.padToBoundingBox': 1, 'image.cropToBoundingBox': -1},
      `${X} offsetHeight offsetWidth targetHeight targetWidth`,
      (sign) =>
        (x: Tensor, ...box: number[]) =>
          framed(x, sign, [box[0], box[1], undefined, undefined, box[2], box[3]]),
    ),
    ...table({'image.rgbToGrayscale': gray, 'image.rgbToHsv': toHsv, 'image.hsvToRgb': fromHsv}, X, (f) => f),
    'image.grayscaleToRgb': operator(X, (x: Tensor) => concat([x, x, x], -1)),
    'image.perImageStandardization': operator(X, (x: Tensor) => {
      const {mean: center, variance} = moments(float(x), [-3, -2, -1], true);
      return div(sub(x, center), maximum(math.sqrt(variance), sizeOf(x.shape.slice(-3)) ** -0.5));
    }),
  };
}

export const TensorFlowOperations = operatorGroup('TensorFlowOperations', () =>
  Object.fromEntries(Object.entries(operators()).map(([name, one]) => [`tf.${name}`, one])),
);
