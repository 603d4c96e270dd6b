import type {Rank, Scalar, ShapeMap, Tensor1D, Tensor3D, Tensor4D, TensorLike} from '../core/types.js';
import type {Tensor} from '../core/tensor.js';
import type {Pair} from '../kernels/geometry/window.js';

type Operand = Tensor | TensorLike;
type Axes = number | number[];
type Image = Tensor3D | Tensor4D;
type Padding = 'valid' | 'same' | number | [number, number][];
type Rounding = 'floor' | 'round' | 'ceil';
type Layout = 'NHWC' | 'NCHW';

// prettier-ignore
type UnaryName =
  | 'abs' | 'acos' | 'acosh' | 'asin' | 'asinh' | 'atan' | 'atanh' | 'ceil' | 'cos' | 'cosh' | 'erf' | 'exp'
  | 'expm1' | 'floor' | 'isFinite' | 'isInf' | 'isNaN' | 'log' | 'log1p' | 'logSigmoid' | 'neg' | 'onesLike'
  | 'reciprocal' | 'round' | 'rsqrt' | 'sigmoid' | 'sign' | 'sin' | 'sinh' | 'softplus' | 'sqrt' | 'square'
  | 'tan' | 'tanh' | 'toBool' | 'toFloat' | 'toInt' | 'zerosLike';

// prettier-ignore
type BinaryName =
  | 'add' | 'atan2' | 'div' | 'divNoNan' | 'equal' | 'floorDiv' | 'greater' | 'greaterEqual' | 'less'
  | 'lessEqual' | 'logicalAnd' | 'logicalOr' | 'logicalXor' | 'maximum' | 'minimum' | 'mod' | 'mul' | 'notEqual'
  | 'pow' | 'prelu' | 'squaredDifference' | 'sub';

/** The methods that share a signature. Where the result's type is the caller's choice, it is so in TensorFlow.js. */
type Families = Record<UnaryName, <T extends Tensor>(this: T) => T> &
  Record<'elu' | 'logicalNot' | 'relu' | 'relu6' | 'selu', <T extends Tensor>() => T> &
  Record<BinaryName, <T extends Tensor>(b: Operand) => T> &
  Record<'max' | 'mean' | 'min' | 'sum', <T extends Tensor>(axis?: Axes, keepDims?: boolean) => T> &
  Record<
    'all' | 'any' | 'euclideanNorm' | 'logSumExp' | 'prod',
    <T extends Tensor>(this: T, axis?: Axes, keepDims?: boolean) => T
  > &
  Record<'argMax' | 'argMin' | 'expandDims', <T extends Tensor>(axis?: number) => T> &
  Record<'logSoftmax' | 'softmax', <T extends Tensor>(this: T, axis?: number) => T> &
  Record<
    'cumprod' | 'cumsum',
    <R extends Rank>(axis?: number, exclusive?: boolean, reverse?: boolean) => Tensor<R>
  > &
  Record<
    'batchToSpaceND' | 'spaceToBatchND',
    <R extends Rank>(blockShape: number[], margins: number[][]) => Tensor<R>
  > &
  Record<'fft' | 'ifft' | 'irfft', () => Tensor> &
  Record<
    'avgPool' | 'maxPool',
    <T extends Image>(
      filterSize: Pair | number,
      strides: Pair | number,
      pad: Padding,
      dimRoundingMode?: Rounding,
    ) => T
  > &
  Record<
    'conv2d' | 'depthwiseConv2d',
    <T extends Image>(
      filter: Operand,
      strides: Pair | number,
      pad: Padding,
      dataFormat?: Layout,
      dilations?: Pair | number,
      dimRoundingMode?: Rounding,
    ) => T
  > &
  Record<
    'resizeBilinear' | 'resizeNearestNeighbor',
    <T extends Image>(size: [number, number], alignCorners?: boolean, halfPixelCenters?: boolean) => T
  >;

declare module '../core/tensor.js' {
  interface Tensor<R extends Rank = Rank> extends Families {
    asScalar(): Scalar;
    batchNorm(
      mean: Operand,
      variance: Operand,
      offset?: Operand,
      scale?: Operand,
      varianceEpsilon?: number,
    ): Tensor<R>;
    broadcastTo<S extends Rank>(shape: ShapeMap[S]): Tensor<S>;
    clipByValue<T extends Tensor>(this: T, min: number, max: number): T;
    concat<T extends Tensor>(tensors: T | (T | TensorLike)[], axis?: number): T;
    conv1d<T extends Tensor>(
      filter: Operand,
      stride: number,
      pad: Padding,
      dataFormat?: 'NWC' | 'NCW',
      dilation?: number,
      dimRoundingMode?: Rounding,
    ): T;
    conv2dTranspose<T extends Image>(
      filter: Operand,
      outputShape: number[],
      strides: Pair | number,
      pad: Padding,
      dimRoundingMode?: Rounding,
    ): T;
    depthToSpace<T extends Tensor4D>(blockSize: number, dataFormat?: Layout): T;
    dilation2d<T extends Image>(
      filter: Operand,
      strides: Pair | number,
      pad: 'valid' | 'same',
      dilations?: Pair | number,
      dataFormat?: 'NHWC',
    ): T;
    dot(b: Operand): Tensor;
    gather<T extends Tensor>(this: T, indices: Operand, axis?: number, batchDims?: number): T;
    leakyRelu<T extends Tensor>(alpha?: number): T;
    localResponseNormalization<T extends Tensor>(
      depthRadius?: number,
      bias?: number,
      alpha?: number,
      beta?: number,
    ): T;
    matMul<T extends Tensor>(b: Operand, transposeA?: boolean, transposeB?: boolean): T;
    mirrorPad<T extends Tensor>(paddings: [number, number][], mode: 'reflect' | 'symmetric'): T;
    norm(ord?: number | 'euclidean' | 'fro', axis?: Axes, keepDims?: boolean): Tensor;
    oneHot(depth: number, onValue?: number, offValue?: number): Tensor;
    pad<T extends Tensor>(paddings: [number, number][], constantValue?: number): T;
    pool<T extends Image>(
      windowShape: Pair | number,
      poolingType: 'avg' | 'max',
      pad: Padding,
      dilations?: Pair | number,
      strides?: Pair | number,
      dimRoundingMode?: Rounding,
    ): T;
    reshapeAs<T extends Tensor>(x: T): T;
    reverse<T extends Tensor>(this: T, axis?: Axes): T;
    rfft(fftLength?: number): Tensor;
    separableConv2d<T extends Image>(
      depthwiseFilter: Operand,
      pointwiseFilter: Operand,
      strides: Pair | number,
      pad: 'valid' | 'same',
      dilation?: Pair | number,
      dataFormat?: Layout,
    ): T;
    slice<T extends Tensor>(this: T, begin: Axes, size?: Axes): T;
    split<T extends Tensor>(numOrSizeSplits: number[] | number, axis?: number): T[];
    squeeze<T extends Tensor>(axis?: number[]): T;
    stack<T extends Tensor>(x: Tensor | Tensor[], axis?: number): T;
    step<T extends Tensor>(this: T, alpha?: number): T;
    stridedSlice(
      begin: number[],
      end: number[],
      strides?: number[],
      beginMask?: number,
      endMask?: number,
      ellipsisMask?: number,
      newAxisMask?: number,
      shrinkAxisMask?: number,
    ): Tensor;
    tile<T extends Tensor>(reps: number[]): T;
    topk<T extends Tensor>(this: T, k?: number, sorted?: boolean): {values: T; indices: T};
    transpose<T extends Tensor>(this: T, perm?: number[], conjugate?: boolean): T;
    unique<T extends Tensor>(this: T, axis?: number): {values: T; indices: T};
    unsortedSegmentSum<T extends Tensor>(this: T, segmentIds: Tensor1D | TensorLike, numSegments: number): T;
    unstack<T extends Tensor>(axis?: number): T[];
    where<T extends Tensor>(condition: Operand, x: Operand): T;
  }
}
