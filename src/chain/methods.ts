// Each export becomes a method of `Tensor`, which passes the tensor as the op's first argument.
export {
  clipByValue,
  elu,
  leakyRelu,
  logSigmoid,
  prelu,
  relu,
  relu6,
  selu,
  sigmoid,
  softplus,
  step,
} from '../ops/activation.js';
export {
  add,
  atan2,
  div,
  divNoNan,
  floorDiv,
  maximum,
  minimum,
  mod,
  mul,
  pow,
  squaredDifference,
  sub,
} from '../ops/arithmetic.js';
export {
  conv1d,
  conv2d,
  conv2dTranspose,
  depthwiseConv2d,
  dilation2d,
  separableConv2d,
} from '../ops/convolution.js';
export {onesLike, zerosLike} from '../ops/filling.js';
export {gather, oneHot} from '../ops/gathering.js';
export {resizeBilinear, resizeNearestNeighbor} from '../ops/image/resizing.js';
export {
  equal,
  greater,
  greaterEqual,
  isFinite,
  isInf,
  isNaN,
  less,
  lessEqual,
  logicalAnd,
  logicalNot,
  logicalOr,
  logicalXor,
  notEqual,
} from '../ops/logic.js';
export {
  abs,
  acos,
  acosh,
  asin,
  asinh,
  atan,
  atanh,
  ceil,
  cos,
  cosh,
  erf,
  exp,
  expm1,
  floor,
  log,
  log1p,
  neg,
  reciprocal,
  round,
  rsqrt,
  sign,
  sin,
  sinh,
  sqrt,
  square,
  tan,
  tanh,
} from '../ops/math.js';
export {dot, matMul} from '../ops/matmul.js';
export {
  batchToSpaceND,
  broadcastTo,
  depthToSpace,
  reverse,
  spaceToBatchND,
  tile,
  transpose,
} from '../ops/movement.js';
export {batchNorm, localResponseNormalization} from '../ops/normalization.js';
export {mirrorPad, pad} from '../ops/padding.js';
export {avgPool, maxPool, pool} from '../ops/pooling.js';
export {all, any, argMax, argMin, max, mean, min, prod, sum} from '../ops/reduction.js';
export {cumprod, cumsum} from '../ops/scan.js';
export {topk, unique} from '../ops/searching.js';
export {unsortedSegmentSum} from '../ops/segments.js';
export {expandDims, squeeze} from '../ops/shaping.js';
export {slice, split, stridedSlice, unstack} from '../ops/slicing.js';
export {logSoftmax, softmax} from '../ops/softmax.js';
export {fft, ifft, irfft, rfft} from '../ops/spectral.js';
export {euclideanNorm, logSumExp, norm} from '../ops/statistics.js';
export * from './adapted.js';
