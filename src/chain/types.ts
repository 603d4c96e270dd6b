import type {Rank, Scalar, ShapeMap, Tensor1D, Tensor3D, Tensor4D, TensorLike} from '../core/types.js';
import type {Tensor} from '../core/tensor.js';
import type {Pair} from '../contracts/geometry/window.js';
import type * as methods from './all.js';

type Operand = Tensor | TensorLike;
type Axes = number | number[];
type Image = Tensor3D | Tensor4D;
type Padding = 'valid' | 'same' | number | [number, number][];
type Rounding = 'floor' | 'round' | 'ceil';
type Layout = 'NHWC' | 'NCHW';

// Where the result's type is the caller's choice, it is so in TensorFlow.js.
type Chosen = <T extends Tensor>() => T;
type Unary = <T extends Tensor>(this: T) => T;
type Reduction = <T extends Tensor>(axis?: Axes, keepDims?: boolean) => T;
type TypedReduction = <T extends Tensor>(this: T, axis?: Axes, keepDims?: boolean) => T;
type OnAxis = <T extends Tensor>(axis?: number) => T;
type Softmax = <T extends Tensor>(this: T, axis?: number) => T;
type Scan = <R extends Rank>(axis?: number, exclusive?: boolean, reverse?: boolean) => Tensor<R>;
type Blocks = <R extends Rank>(blockShape: number[], margins: number[][]) => Tensor<R>;
type Resize = <T extends Image>(
  size: [number, number],
  alignCorners?: boolean,
  halfPixelCenters?: boolean,
) => T;
type Pool = <T extends Image>(
  filterSize: Pair | number,
  strides: Pair | number,
  pad: Padding,
  dimRoundingMode?: Rounding,
) => T;
type Convolution = <T extends Image>(
  filter: Operand,
  strides: Pair | number,
  pad: Padding,
  dataFormat?: Layout,
  dilations?: Pair | number,
  dimRoundingMode?: Rounding,
) => T;

/** An op becomes a method by having a signature here. An elementwise op is one without, and has `Elementwise`'s. */
interface Signatures<R extends Rank> {
  all: TypedReduction;
  any: TypedReduction;
  argMax: OnAxis;
  argMin: OnAxis;
  asScalar(): Scalar;
  avgPool: Pool;
  batchNorm(
    mean: Operand,
    variance: Operand,
    offset?: Operand,
    scale?: Operand,
    varianceEpsilon?: number,
  ): Tensor<R>;
  batchToSpaceND: Blocks;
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
  conv2d: Convolution;
  conv2dTranspose<T extends Image>(
    filter: Operand,
    outputShape: number[],
    strides: Pair | number,
    pad: Padding,
    dimRoundingMode?: Rounding,
    dilations?: Pair | number,
  ): T;
  cumprod: Scan;
  cumsum: Scan;
  depthToSpace<T extends Tensor4D>(blockSize: number, dataFormat?: Layout): T;
  depthwiseConv2d: Convolution;
  dilation2d<T extends Image>(
    filter: Operand,
    strides: Pair | number,
    pad: 'valid' | 'same',
    dilations?: Pair | number,
    dataFormat?: 'NHWC',
  ): T;
  dot(b: Operand): Tensor;
  elu: Chosen;
  euclideanNorm: TypedReduction;
  expandDims: OnAxis;
  fft: () => Tensor;
  gather<T extends Tensor>(this: T, indices: Operand, axis?: number, batchDims?: number): T;
  ifft: () => Tensor;
  irfft: () => Tensor;
  leakyRelu<T extends Tensor>(alpha?: number): T;
  localResponseNormalization<T extends Tensor>(
    depthRadius?: number,
    bias?: number,
    alpha?: number,
    beta?: number,
  ): T;
  logicalNot: Chosen;
  logSoftmax: Softmax;
  logSumExp: TypedReduction;
  matMul<T extends Tensor>(b: Operand, transposeA?: boolean, transposeB?: boolean): T;
  max: Reduction;
  maxPool: Pool;
  mean: Reduction;
  min: Reduction;
  mirrorPad<T extends Tensor>(paddings: [number, number][], mode: 'reflect' | 'symmetric'): T;
  norm(ord?: number | 'euclidean' | 'fro', axis?: Axes, keepDims?: boolean): Tensor;
  oneHot(depth: number, onValue?: number, offValue?: number): Tensor;
  onesLike: Unary;
  pad<T extends Tensor>(paddings: [number, number][], constantValue?: number): T;
  pool<T extends Image>(
    windowShape: Pair | number,
    poolingType: 'avg' | 'max',
    pad: Padding,
    dilations?: Pair | number,
    strides?: Pair | number,
    dimRoundingMode?: Rounding,
  ): T;
  prod: TypedReduction;
  relu: Chosen;
  relu6: Chosen;
  reshapeAs<T extends Tensor>(x: T): T;
  resizeBilinear: Resize;
  resizeNearestNeighbor: Resize;
  reverse<T extends Tensor>(this: T, axis?: Axes): T;
  rfft(fftLength?: number): Tensor;
  selu: Chosen;
  separableConv2d<T extends Image>(
    depthwiseFilter: Operand,
    pointwiseFilter: Operand,
    strides: Pair | number,
    pad: 'valid' | 'same',
    dilation?: Pair | number,
    dataFormat?: Layout,
  ): T;
  slice<T extends Tensor>(this: T, begin: Axes, size?: Axes): T;
  softmax: Softmax;
  spaceToBatchND: Blocks;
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
  sum: Reduction;
  tile<T extends Tensor>(reps: number[]): T;
  topk<T extends Tensor>(this: T, k?: number, sorted?: boolean): {values: T; indices: T};
  transpose<T extends Tensor>(this: T, perm?: number[], conjugate?: boolean): T;
  unique<T extends Tensor>(this: T, axis?: number): {values: T; indices: T};
  unsortedSegmentSum<T extends Tensor>(this: T, segmentIds: Tensor1D | TensorLike, numSegments: number): T;
  unstack<T extends Tensor>(axis?: number): T[];
  where<T extends Tensor>(condition: Operand, x: Operand): T;
  zerosLike: Unary;
}

/** With one more operand, the result's type is the caller's choice. Otherwise it is the tensor's. */
type Elementwise<Op> = Op extends (x: never, ...rest: infer Rest) => unknown
  ? Rest extends [unknown]
    ? <T extends Tensor>(...rest: Rest) => T
    : <T extends Tensor>(this: T, ...rest: Rest) => T
  : never;

type Derived = {
  [Name in Exclude<keyof typeof methods, keyof Signatures<Rank>>]: Elementwise<(typeof methods)[Name]>;
};

declare module '../core/tensor.js' {
  interface Tensor<R extends Rank = Rank> extends Signatures<R>, Derived {}
}
