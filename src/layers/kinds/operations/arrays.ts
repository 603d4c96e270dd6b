// The rarer functions of keras.ops that NumPy has too.
import {fail} from '../../../core/errors.js';
import {broadcastShapes, parseAxes, parseAxis, sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Attributes} from '../../../formats/tensorflow/attributes.js';
import type {Executor} from '../../../formats/tensorflow/executor.js';
import {BitwiseAnd, BitwiseOr, BitwiseXor} from '../../../formats/tensorflow/executors/bitwise.js';
import {StopGradient} from '../../../formats/tensorflow/executors/identity.js';
import {Roll} from '../../../formats/tensorflow/executors/reordering.js';
import {Erfinv} from '../../../formats/tensorflow/executors/special-functions.js';
import {softplus, step} from '../../../ops/activation.js';
import {add, atan2, div, divNoNan, maximum, mod, mul, pow, sub} from '../../../ops/arithmetic.js';
import {scalar} from '../../../ops/creation.js';
import {ones, zerosLike} from '../../../ops/filling.js';
import {gather} from '../../../ops/gathering.js';
import {concat, stack} from '../../../ops/joining.js';
import {
  equal,
  greater,
  greaterEqual,
  isFinite as isFiniteOp,
  isInf,
  isNaN as isNaNOp,
  less,
  lessEqual,
  logicalOr,
  logicalXor,
  where,
} from '../../../ops/logic.js';
import * as math from '../../../ops/math.js';
import {matMul} from '../../../ops/matmul.js';
import {broadcastTo, reverse, transpose} from '../../../ops/movement.js';
import {pad} from '../../../ops/padding.js';
import {max, mean, min, sum} from '../../../ops/reduction.js';
import {cumprod} from '../../../ops/scan.js';
import {searchSorted, topk, upperBound} from '../../../ops/searching.js';
import {range} from '../../../ops/sequences.js';
import {expandDims} from '../../../ops/shaping.js';
import {slice, split} from '../../../ops/slicing.js';
import {axesFrom, listOf} from '../../engine/types.js';
import {alignedWith} from '../normalization.js';
import {
  alike,
  as,
  type Axes,
  float,
  fromStart,
  integers,
  keptShape,
  moveAxis,
  operand,
  operator,
  operatorGroup,
  splitAt,
  table,
  valuesIn,
  X,
  Y,
} from './operator.js';

/** The first `k` values along an axis, and their places. Of equal ones the first comes first. */
export function sorted(x: Tensor, axis = -1, rises = true, k?: number): Tensor[] {
  const rows = moveAxis(x, axis, -1);
  const {values, indices} = topk(rises ? math.neg(rows) : rows, k ?? rows.shape.at(-1));
  return [rises ? math.neg(values) : values, indices].map((result) => moveAxis(result, -1, axis));
}

/** Places from 0, along one axis of a rank. */
function placesAlong(axis: number, length: number): Tensor {
  return range(0, length, 1, 'int32').reshape([length, ...axesFrom(axis + 1, 0).map(() => 1)]);
}

/** For each element of the last two axes, how far it lies to the right of the diagonal. */
function offsets({shape}: Tensor): Tensor {
  return sub(placesAlong(-1, shape.at(-1) as number), placesAlong(-2, shape.at(-2) as number));
}

export function diagonal(x: Tensor, offset = 0, first = 0, second = 1): Tensor {
  const moved = moveAxis(x, [first, second], [-2, -1]);
  const [rows, columns] = moved.shape.slice(-2);
  const [top, left] = [Math.max(-offset, 0), Math.max(offset, 0)];
  const places = axesFrom(0, Math.max(0, Math.min(rows - top, columns - left))).map(
    (at) => (top + at) * columns + left + at,
  );
  return gather(moved.reshape([...moved.shape.slice(0, -2), rows * columns]), places, -1);
}

export function tensordot(first: unknown, second: unknown, axes: number | Axes[] = 2): Tensor {
  const [a, b] = [first, second].map(float);
  const pairs = (
    typeof axes === 'number' ? [axesFrom(-axes, 0), axesFrom(0, axes)] : axes.map(listOf)
  ) as number[][];
  const [left, right] = [a, b].map((x, at) => moveAxis(x, pairs[at], axesFrom(-pairs[at].length, 0)));
  const [outer, inner] = [left, right].map(({shape, rank}) => shape.slice(0, rank - pairs[0].length));
  return matMul(left.reshape([sizeOf(outer), -1]), right.reshape([sizeOf(inner), -1]), false, true).reshape([
    ...outer,
    ...inner,
  ]);
}

function takeAlongAxis(x: Tensor, indices: unknown, axis?: number): Tensor {
  if (axis == null) return takeAlongAxis(x.flatten(), integers(indices).flatten(), 0);
  const [rows, places] = [x, integers(indices)].map((one) => moveAxis(one, axis, -1));
  const outer = broadcastShapes(rows.shape.slice(0, -1), places.shape.slice(0, -1));
  const [values, wanted] = [rows, places].map((one) => broadcastTo(one, [...outer, ...one.shape.slice(-1)]));
  return moveAxis(
    gather(values, fromStart(wanted, x.shape.at(axis) as number), outer.length, outer.length),
    -1,
    axis,
  );
}

function quantile(
  x: Tensor,
  share: number | number[],
  axes: Axes,
  method = 'linear',
  keepDims = false,
): Tensor {
  if (method !== 'linear') fail(`quantiles by the method '${method}' are not supported.`);
  if (Array.isArray(share)) return stack(share.map((one) => quantile(x, one, axes, method, keepDims)));
  const reduced = parseAxes(axes ?? axesFrom(0, x.rank), x.rank);
  const moved = moveAxis(float(x), reduced, axesFrom(-reduced.length, 0));
  const [rows] = sorted(moved.reshape([...moved.shape.slice(0, x.rank - reduced.length), -1]));
  const place = share * ((rows.shape.at(-1) as number) - 1);
  const [low, high] = [Math.floor(place), Math.ceil(place)].map((at) =>
    gather(rows, scalar(at, 'int32'), -1),
  );
  const result = add(low, mul(sub(high, low), place % 1));
  return keepDims ? result.reshape(keptShape(x, axes)) : result;
}

/** The norm of vectors along some axes. */
export function vectorNorm(x: Tensor, order: number | string, axes: Axes, keepDims?: boolean): Tensor {
  const [sizes, power] = [
    math.abs(float(x)),
    /^(fro|euclidean)$/.test(`${order}`) ? 2 : Number(`${order}`.replace(/inf$/, 'Infinity')),
  ];
  if (Number.isNaN(power) || (listOf(axes).length > 1 && typeof order !== 'string'))
    fail(`a matrix norm of order ${order} is not supported.`);
  if (!Number.isFinite(power)) return (power > 0 ? max : min)(sizes, axes, keepDims);
  return power === 0
    ? sum(math.sign(sizes), axes, keepDims)
    : pow(sum(pow(sizes, power), axes, keepDims), 1 / power);
}

export function roll(x: Tensor, shifts: number | number[], axes: Axes): Tensor {
  if (axes == null) return roll(x.flatten(), shifts, 0).reshape(x.shape);
  return execute(Roll, broadcastAll([integers(listOf(shifts)), integers(listOf(axes))]).toSpliced(0, 0, x));
}

function broadcastAll(tensors: Tensor[]): Tensor[] {
  const shape = tensors.map((x) => x.shape).reduce((a, b) => broadcastShapes(a, b));
  return tensors.map((x) => broadcastTo(x, shape));
}

export function rotate(x: Tensor, turns = 1, [first, second] = [0, 1]): Tensor {
  const [a, b] = [first, second].map((axis) => parseAxis(axis, x.rank));
  return axesFrom(0, ((turns % 4) + 4) % 4).reduce(
    (turned) => transpose(reverse(turned, b), axesFrom(0, x.rank).with(a, b).with(b, a)),
    x,
  );
}

export function meshes(vectors: Tensor[], indexing = 'xy'): Tensor[] {
  const axisOf = (at: number): number => (indexing === 'xy' && at < 2 && vectors.length > 1 ? 1 - at : at);
  return broadcastAll(
    vectors.map((x, at) => x.reshape(vectors.map((_, axis) => (axis === axisOf(at) ? -1 : 1)))),
  );
}

export function cross(first: unknown, second: unknown): Tensor {
  const [a, b] = [first, second].map(float);
  if (a.shape.at(-1) !== 3 || b.shape.at(-1) !== 3) fail('a cross product needs vectors of 3.');
  const half = (x: Tensor, y: Tensor): Tensor => mul(gather(x, [1, 2, 0], -1), gather(y, [2, 0, 1], -1));
  return sub(half(a, b), half(b, a));
}

export function countNonzero(x: Tensor, axes: Axes, keepDims?: boolean): Tensor {
  return sum(x.cast('bool').cast('int32'), axes, keepDims);
}

/** Runs the executor of one of TensorFlow's ops that needs no node. */
export function execute(executor: Executor, inputs: Tensor[], attrs: Partial<Attributes> = {}): Tensor {
  return executor(inputs, attrs as Attributes, {} as never, {attrs} as never) as Tensor;
}

function truncated(x: Tensor): Tensor {
  return mul(math.sign(x), math.floor(math.abs(x)));
}

function logAddExp(a: Tensor, b: Tensor): Tensor {
  return where(equal(a, b), add(a, Math.LN2), add(maximum(a, b), softplus(math.neg(math.abs(sub(a, b))))));
}

/** A tensor with ones before its axes, up to a rank. */
function atLeast(rank: number, x: Tensor): Tensor {
  return x.reshape([...axesFrom(Math.min(x.rank, rank), rank).map(() => 1), ...x.shape]);
}

export const ArrayOperations = operatorGroup('ArrayOperations', () => ({
  ...table<(x: Tensor) => Tensor>(
    {
      arccosh: math.acosh,
      arcsinh: math.asinh,
      arctanh: math.atanh,
      fabs: math.abs,
      cbrt: (x) => mul(math.sign(x), pow(math.abs(x), 1 / 3)),
      exp2: (x) => pow(2, x),
      log2: (x) => mul(math.log(x), Math.LOG2E),
      log10: (x) => mul(math.log(x), Math.LOG10E),
      deg2rad: (x) => mul(x, Math.PI / 180),
      rad2deg: (x) => mul(x, 180 / Math.PI),
      sinc: (x) => where(equal(x, 0), 1, divNoNan(math.sin(mul(x, Math.PI)), mul(x, Math.PI))),
      trunc: truncated,
      erfinv: (x) => execute(Erfinv, [x]),
      isnan: isNaNOp,
      isinf: isInf,
      isfinite: isFiniteOp,
      isposinf: (x) => equal(x, Infinity),
      isneginf: (x) => equal(x, -Infinity),
      signbit: (x) => logicalOr(less(x, 0), less(math.reciprocal(x), 0)),
    },
    X,
    (f) => (x: Tensor) => f(float(x)),
  ),
  ...table<(x: Tensor) => Tensor>(
    {
      ravel: (x) => x.flatten(),
      fliplr: (x) => reverse(x, 1),
      flipud: (x) => reverse(x, 0),
      size: (x) => scalar(x.size, 'int32'),
      ndim: (x) => scalar(x.rank, 'int32'),
      bitwiseInvert: (x) => sub(math.neg(x), scalar(1, 'int32')),
      bitwiseNot: (x) => sub(math.neg(x), scalar(1, 'int32')),
    },
    X,
    (f) => f,
  ),
  ...table<(a: Tensor, b: Tensor) => Tensor>(
    {
      arctan2: atan2,
      hypot: (a, b) => math.sqrt(add(math.square(a), math.square(b))),
      logaddexp: logAddExp,
      logaddexp2: (a, b) => mul(logAddExp(mul(a, Math.LN2), mul(b, Math.LN2)), Math.LOG2E),
      heaviside: (a, b) => where(equal(a, 0), b, step(a)),
      fmod: (a, b) => mul(math.sign(a), mod(math.abs(a), math.abs(b))),
      fmax: (a, b) => where(logicalOr(greater(a, b), isNaNOp(b)), a, b),
      fmin: (a, b) => where(logicalOr(less(a, b), isNaNOp(b)), a, b),
      ldexp: (a, b) => mul(a, pow(2, b)),
      logicalXor: (a, b) => logicalXor(a.cast('bool'), b.cast('bool')),
      outer: (a, b) => mul(a.reshape([-1, 1]), b.flatten()),
      vdot: (a, b) => sum(mul(a.flatten(), b.flatten())),
      inner: (a, b) => (a.rank && b.rank ? tensordot(a, b, [-1, -1]) : mul(a, b)),
      dot: (a, b) => (a.rank && b.rank ? tensordot(a, b, [-1, b.rank > 1 ? -2 : -1]) : mul(a, b)),
      digitize: (x, bins) => upperBound(bins, x.flatten()).reshape(x.shape),
    },
    `${X} ${Y}|bins`,
    (f) => (a: unknown, b: unknown) => f(float(a), float(b)),
  ),
  ...table(
    {bitwiseAnd: BitwiseAnd, bitwiseOr: BitwiseOr, bitwiseXor: BitwiseXor},
    `${X} ${Y}`,
    (f) => (a: unknown, b: unknown) => execute(f, [a, b].map(integers)),
  ),
  ...table(
    {tril: lessEqual, triu: greaterEqual},
    `${X} k`,
    (f) =>
      (x: Tensor, k = 0) =>
        where(f(offsets(x), k), x, zerosLike(x)),
  ),
  ...table<(xs: Tensor[]) => Tensor>(
    {
      hstack: (xs) => concat(xs, Math.min(1, xs[0].rank - 1)),
      vstack: (xs) => concat(xs.map((x) => atLeast(2, x))),
      dstack: (xs) =>
        concat(
          xs.map((x) => (x.rank > 2 ? x : expandDims(atLeast(2, x), 2))),
          2,
        ),
    },
    '*xs',
    (f) => (xs: unknown[]) => f(alike(xs)),
  ),
  ...table(
    {vsplit: 0, hsplit: 1, dsplit: 2},
    `${X} indicesOrSections`,
    (axis) => (x: Tensor, at: number) => splitAt(x, at, Math.min(axis, x.rank - 1)),
  ),
  ...table(
    {sort: 0, argsort: 1},
    `${X} axis`,
    (which) => (x: Tensor, axis?: number) => sorted(axis == null ? x.flatten() : x, axis)[which],
  ),
  ...table(
    {quantile: 1, percentile: 100},
    `${X} *q axis method keepdims`,
    (whole) =>
      (x: Tensor, q: unknown, ...rest: [Axes, string, boolean]) => {
        const given = valuesIn(q) as number | number[];
        return quantile(x, Array.isArray(given) ? given.map((one) => one / whole) : given / whole, ...rest);
      },
  ),
  median: operator(`${X} axis keepdims`, (x: Tensor, axes: Axes, keepDims?: boolean) =>
    quantile(x, 0.5, axes, 'linear', keepDims),
  ),
  topK: operator(`${X} k sorted`, (x: Tensor, k: number) => sorted(x, -1, false, k)),
  append: operator(`${X} ${Y} axis`, (a: unknown, b: unknown, axis?: number) =>
    concat(
      alike([a, b]).map((x) => (axis == null ? x.flatten() : x)),
      axis,
    ),
  ),
  arraySplit: operator(`${X} indicesOrSections axis`, (x: Tensor, count: number, axis = 0) =>
    split(
      x,
      axesFrom(0, count).map((at) => Math.ceil(((x.shape.at(axis) as number) - at) / count)),
      axis,
    ),
  ),
  average: operator(`${X} *weights axis`, (x: Tensor, given: unknown, axes: Axes) => {
    if (given == null) return mean(float(x), axes);
    const own = float(given);
    const weights = own.rank < x.rank ? alignedWith(x, parseAxes(axes, x.rank), own) : own;
    return div(sum(mul(x, weights), axes), sum(broadcastTo(weights, x.shape), axes));
  }),
  countNonzero: operator(`${X} axis`, countNonzero),
  ptp: operator(`${X} axis keepdims`, (...args: [Tensor, Axes, boolean]) => sub(max(...args), min(...args))),
  cumprod: operator(`${X} axis dtype`, (x: Tensor, axis?: number, dtype?: string) =>
    cumprod(as(axis == null ? x.flatten() : x, dtype), axis),
  ),
  diff: operator(`${X} n axis`, (x: Tensor, times = 1, axis = -1) =>
    axesFrom(0, times).reduce((last) => sub(split(last, [1, -1], axis)[1], split(last, [-1, 1], axis)[0]), x),
  ),
  cross: operator(
    `${X} ${Y} axisa axisb axisc axis`,
    (a: unknown, b: unknown, ...axes: (number | undefined)[]) => {
      const [first, second, third] = [0, 1, 2].map((at) => axes[3] ?? axes[at] ?? -1);
      return moveAxis(cross(moveAxis(float(a), first, -1), moveAxis(float(b), second, -1)), -1, third);
    },
  ),
  diagonal: operator(`${X} offset axis1 axis2`, diagonal),
  trace: operator(`${X} offset axis1 axis2`, (...args: Parameters<typeof diagonal>) =>
    sum(diagonal(...args), -1),
  ),
  tensordot: operator(`${X} ${Y} axes`, tensordot),
  takeAlongAxis: operator(`${X} *indices axis`, takeAlongAxis),
  roll: operator(`${X} shift axis`, roll),
  rot90: operator('*array k axes', rotate),
  meshgrid: operator('*a *b *c *d indexing', (...args: (Tensor | undefined)[]) =>
    meshes(
      args.slice(0, 4).filter((x) => x != null),
      args[4] as never,
    ),
  ),
  fullLike: operator(`${X} *fillValue dtype`, (x: Tensor, value: unknown, dtype: string = x.dtype) =>
    broadcastTo(as(operand(value), dtype), x.shape),
  ),
  array: operator(`${X} dtype`, as),
  nanToNum: operator(
    `${X} nan posinf neginf`,
    (x: Tensor, nan = 0, most = 3.4028234663852886e38, least = -3.4028234663852886e38) =>
      where(isNaNOp(x), nan, where(isInf(x), where(greater(x, 0), most, least), x)),
  ),
  isclose: operator(`${X} ${Y} *rtol *atol`, (a: Tensor, b: Tensor, relative = 1e-5, absolute = 1e-8) =>
    logicalOr(equal(a, b), less(math.abs(sub(a, b)), add(mul(math.abs(float(b)), relative), absolute))),
  ),
  searchSorted: operator('*sortedSequence *values side', (sequence: unknown, values: Tensor, side?: 'left') =>
    searchSorted(float(sequence), float(values).flatten(), side).reshape(values.shape),
  ),
  select: operator(
    '*condlist *choicelist *default',
    (conditions: Tensor[], choices: unknown[], otherwise: unknown = 0) =>
      conditions.reduceRight(
        (rest, condition, at) => where(condition, float(choices[at]), rest),
        float(otherwise),
      ),
  ),
  norm: operator(
    `${X} ord axis keepdims`,
    (x: Tensor, order: number | string = 'fro', axes: Axes = axesFrom(0, x.rank), keepDims?: boolean) =>
      vectorNorm(x, order, axes, keepDims),
  ),
  slice: operator(`${X} *startIndices shape`, (x: Tensor, start: unknown, shape: number[]) =>
    slice(x, valuesIn(start), shape),
  ),
  sliceUpdate: operator(`${X} *startIndices *updates`, (x: Tensor, start: unknown, given: unknown) => {
    const updates = operand(given, x);
    const widths = (valuesIn(start) as number[]).map((before, axis): [number, number] => [
      before,
      x.shape[axis] - before - updates.shape[axis],
    ]);
    return where(pad(ones(updates.shape), widths).cast('bool'), pad(updates, widths), x);
  }),
  stopGradient: operator(`${X}|variable`, (x: Tensor) => execute(StopGradient, [x])),
}));
