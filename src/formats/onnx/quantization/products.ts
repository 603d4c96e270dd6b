// Sums of products of 8-bit integers. Those that `IntegerMatMul` does not take run as products of floats, in parts so short
// that no sum is rounded.
import {IntegerMatMul} from '../../../contracts/quantized.js';
import {fail} from '../../../core/errors.js';
import {showShape} from '../../../core/shapes.js';
import {run as runKernel, type Tensor, tensorOf} from '../../../core/tensor.js';
import type {Run} from '../../../graph/executor.js';
import {add, mul, sub} from '../../../ops/arithmetic.js';
import {floor} from '../../../ops/math.js';
import {matMul} from '../../../ops/matmul.js';
import {slice} from '../../../ops/slicing.js';
import type {ElementType} from '../element-types.js';
import {decodedOnce} from './decoded.js';
import {centered, type Quantized} from './linear.js';

/** How many products of a digit of 1 and an 8-bit integer less its zero point float32 can add up exactly. */
const EXACT_TERMS = 2 ** 24 / 255;
/** Parts of fewer channels than this are slower than another digit. */
const MIN_CHANNELS = 16;

/** Says whether a product of that depth is quicker on integers than on floats. */
export function pays(depth: number): boolean {
  return depth >= 32 && depth % 4 === 0;
}

/** For each attribute of a Gemm or a Conv, the value with which it is rows times a matrix. */
const PLAIN = {
  transA: 0,
  alpha: 1,
  beta: 1,
  group: 1,
  pads: 0,
  kernel_shape: 1,
  strides: 1,
  dilations: 1,
  auto_pad: 'NOTSET',
};

export function isPlainProduct(attrs: object): boolean {
  return Object.keys(attrs).every(
    (name) =>
      name === 'transB' ||
      (name in PLAIN &&
        [attrs[name as never]].flat().every((each) => each === PLAIN[name as keyof typeof PLAIN])),
  );
}

/** A run of the channels that are summed over. */
export type Part = [first: number, count: number];

export function sliceAlong(x: Tensor, axis: number, [first, count]: Part): Tensor {
  if (count === x.shape[axis]) return x;
  const only = (value: number, others: number): number[] =>
    x.shape.map((_, at) => (at === axis ? value : others));
  return slice(x, only(first, 0), only(count, -1));
}

/** The digits of whole floats from -255 to 255, the highest first, which alone has a sign. */
function digitsOf(x: Tensor, base: number, span = 256): Tensor[] {
  if (span <= base) return [x];
  const high = floor(mul(x, 1 / base));
  return [...digitsOf(high, base, span / base), sub(x, mul(high, base))];
}

/** The int32 total of `product` over parts of the channels, and over digits of `x` where a channel has many terms. */
export function exactSums(
  x: Tensor,
  channels: number,
  termsPerChannel: number,
  product: (x: Tensor, part: Part) => Tensor,
): Tensor {
  const mostChannels = (base: number): number => Math.floor(EXACT_TERMS / base / termsPerChannel);
  const base = [256, 16, 4].find((each) => mostChannels(each) >= Math.min(channels, MIN_CHANNELS)) ?? 2;
  if (mostChannels(base) < 1) fail(`a window of ${termsPerChannel} integers is too large to sum exactly.`);
  const count = Math.max(1, Math.ceil(channels / mostChannels(base)));
  const start = (index: number): number => Math.floor((index * channels) / count);
  const parts = Array.from({length: count}, (_, index): Part => [
    start(index),
    start(index + 1) - start(index),
  ]);
  return digitsOf(x, base)
    .map((digit) => parts.map((part) => product(digit, part).cast('int32')).reduce((a, b) => add(a, b)))
    .reduce((high, low) => add(mul(high, tensorOf(Int32Array.of(base), [], 'int32')), low));
}

/** A list of scales or zero points of a left operand has one for each row. */
export function byRow<T extends Tensor | undefined>(given: T): T {
  return (given?.rank === 1 && given.size > 1 ? given.reshape([given.size, 1]) : lone(given)) as T;
}

function lone<T extends Tensor | undefined>(given: T): T {
  return (given?.size === 1 ? given.reshape([]) : given) as T;
}

/** Those of a product's two operands. */
export type Types = (ElementType | undefined)[];

/** The int32 product of two matrices less their zero points, by NumPy's rules for other ranks. */
export function integerProduct(
  run: Run,
  [a, aZero]: [Tensor, Tensor?],
  [b, bZero]: [Tensor, Tensor?],
  types: Types,
  transposeB = false,
): Tensor {
  const isPlain = b.rank === 2 && b.size > 0 && (aZero?.size ?? 1) === 1 && (bZero?.rank ?? 1) <= 1;
  if (
    isPlain &&
    a.shape[a.rank - 1] % 4 === 0 &&
    types.every((type) => type === 'int8' || type === 'uint8')
  ) {
    const [isSignedA, isSignedB] = types.map((type) => type === 'int8');
    return runKernel(IntegerMatMul, {a, b, aZero, bZero}, {isSignedA, isSignedB, transposeB});
  }
  const left = centered(a.rank === 1 ? a.reshape([1, a.size]) : a, byRow(aZero));
  const right = b.rank === 1 ? b.reshape([b.size, 1]) : b;
  const [depth, axis] = [a.shape[a.rank - 1], right.rank - (transposeB ? 1 : 2)];
  if (right.shape[axis] !== depth)
    fail(`matrices of shapes ${showShape(a.shape)} and ${showShape(b.shape)} cannot be multiplied.`);
  const sums = exactSums(left, depth, 1, (digit, part) => {
    const weights = decodedOnce(run, `matrix ${axis} ${part}`, [right, bZero], () =>
      centered(sliceAlong(right, axis, part), transposeB ? byRow(bZero) : lone(bZero)),
    );
    return matMul(sliceAlong(digit, left.rank - 1, part), weights, false, transposeB);
  });
  const dropped = [a.rank === 1 && sums.rank - 2, b.rank === 1 && sums.rank - 1];
  return sums.reshape(sums.shape.filter((_, at) => !dropped.includes(at)));
}

/** What one unit of `integerProduct` stands for. */
export function productScale(aScale: Tensor, bScale: Tensor): Tensor {
  return mul(byRow(aScale), lone(bScale));
}

/** The product of two quantized matrices, as floats. */
export function scaledProduct(
  run: Run,
  [a, aScale, aZero]: Quantized,
  [b, bScale, bZero]: Quantized,
  types: Types,
  transposeB = false,
): Tensor {
  return mul(integerProduct(run, [a, aZero], [b, bZero], types, transposeB), productScale(aScale, bScale));
}
