// The functions of keras.ops, and of TensorFlow in Keras 2, that a model's graph may call.
import {parseAxes, parseAxis} from '../../../core/shapes.js';
import {Tensor} from '../../../core/tensor.js';
import {leakyRelu} from '../../../ops/activation.js';
import {
  add,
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
} from '../../../ops/arithmetic.js';
import {einsum} from '../../../ops/einsum.js';
import {ones, zeros} from '../../../ops/filling.js';
import {gather, oneHot} from '../../../ops/gathering.js';
import {concat, stack} from '../../../ops/joining.js';
import {
  equal,
  greater,
  greaterEqual,
  less,
  lessEqual,
  logicalAnd,
  logicalNot,
  logicalOr,
  notEqual,
  where,
} from '../../../ops/logic.js';
import * as math from '../../../ops/math.js';
import {matMul} from '../../../ops/matmul.js';
import {broadcastTo, reverse, tile, transpose} from '../../../ops/movement.js';
import {mirrorPad, pad} from '../../../ops/padding.js';
import {all, any, argMax, argMin, max, mean, min, prod, sum} from '../../../ops/reduction.js';
import {cumsum} from '../../../ops/scan.js';
import {expandDims, squeeze} from '../../../ops/shaping.js';
import {split, unstack} from '../../../ops/slicing.js';
import {logSoftmax, softmax} from '../../../ops/softmax.js';
import {logSumExp, moments} from '../../../ops/statistics.js';
import {gelu} from '../../../ops/transformer.js';
import {activate} from '../../activations/activation.js';
import * as activations from '../../activations/functions.js';
import {noteLogits} from '../../engine/logits.js';
import {axesFrom, listOf} from '../../engine/types.js';
import {generalRelu} from '../activations.js';
import {l2Normalize} from '../unit-length.js';
import {getItem} from './indexing.js';
import {
  alike,
  as,
  type Axes,
  dtypeOf,
  float,
  fromStart,
  integers,
  keptShape,
  moveAxis,
  operand,
  operator,
  type Operators,
  splitAt,
  table,
  valuesIn,
  X,
  Y,
} from './operator.js';

type Binary = (a: Tensor, b: Tensor) => Tensor;
type Reduction = (x: Tensor, axes: Axes, keepDims?: boolean) => Tensor;

const variance: Reduction = (x, axes, keepDims) => moments(x, axes, keepDims).variance;

function product(a: Tensor, b: Tensor, ...flags: boolean[]): Tensor {
  if (b.rank === 1) return sum(mul(a, b), -1);
  if (a.rank === 1) return sum(mul(expandDims(a, 1), b), -2);
  return matMul(a, b, flags[0] || flags[2], flags[1] || flags[3]);
}

function repeat(given: Tensor, times: number | number[], axis?: number): Tensor {
  const x = axis == null ? given.flatten() : given;
  const counts = listOf(times);
  const places = axesFrom(0, x.shape.at(axis ?? 0) as number).flatMap((at) =>
    new Array<number>(counts[at % counts.length]).fill(at),
  );
  return gather(x, places, axis);
}

function swapAxes(x: Tensor, first: number, second: number): Tensor {
  const [a, b] = [first, second].map((axis) => parseAxis(axis, x.rank));
  return transpose(x, axesFrom(0, x.rank).with(a, b).with(b, a));
}

/** Those that start with `tf.` are where TensorFlow's function has other defaults than Keras's. */
export const OPERATORS: Operators = {
  ...table(math as unknown as Record<string, (x: Tensor) => Tensor>, X, (f) => (x: Tensor) => f(float(x))),
  ...table(
    {
      absolute: math.abs,
      negative: math.neg,
      arctan: math.atan,
      arcsin: math.asin,
      arccos: math.acos,
      logicalNot: (x: Tensor) => logicalNot(x.cast('bool')),
    },
    X,
    (f) => (x: Tensor) => f(x),
  ),
  ...table(
    Object.fromEntries(
      Object.values(activations).flatMap((Class) =>
        'className' in Class ? [[Class.className, new Class()]] : [],
      ),
    ),
    X,
    (activation) => (x: Tensor) => activate(activation, float(x)),
  ),
  ...table<Binary>(
    {
      add,
      subtract: sub,
      multiply: mul,
      maximum,
      minimum,
      mod,
      floorDivide: floorDiv,
      squaredDifference,
      logicalAnd: (a, b) => logicalAnd(a.cast('bool'), b.cast('bool')),
      logicalOr: (a, b) => logicalOr(a.cast('bool'), b.cast('bool')),
      equal,
      notEqual,
      greater,
      greaterEqual,
      less,
      lessEqual,
    },
    `${X} ${Y}`,
    (f) => (a: unknown, b: unknown) => f(operand(a, b), operand(b, a)),
  ),
  ...table<Binary>(
    {divide: div, divideNoNan: divNoNan, power: pow},
    `${X} ${Y}`,
    (f) => (a: unknown, b: unknown) => f(float(a), float(b)),
  ),
  ...table<Reduction>(
    {
      sum,
      mean: (x, ...rest) => mean(float(x), ...rest),
      max,
      min,
      prod,
      any: (x, ...rest) => any(x.cast('bool'), ...rest),
      all: (x, ...rest) => all(x.cast('bool'), ...rest),
      'tf.mean': (x, ...rest) => mean(float(x), ...rest).cast(x.dtype),
      logsumexp: logSumExp,
      var: variance,
      std: (...args) => math.sqrt(variance(...args)),
    },
    `${X} axis keepdims`,
    (f) => f,
  ),
  ...table(
    {argmax: argMax, argmin: argMin},
    `${X} axis keepdims`,
    (f) => (x: Tensor, axis?: number, keepDims?: boolean) => {
      const places = axis == null ? f(x.flatten()) : f(x, axis);
      return keepDims ? places.reshape(keptShape(x, axis)) : places;
    },
  ),
  ...table(
    {'tf.argmax': argMax, 'tf.argmin': argMin},
    `${X} axis|dimension outputType`,
    (f) =>
      (x: Tensor, axis = 0) =>
        f(x, axis),
  ),
  ...table(
    {concatenate: concat, stack},
    '*xs|x|values axis',
    (f) => (xs: unknown[], axis?: number) => f(alike(xs), axis),
  ),
  ...table(
    {zerosLike: zeros, onesLike: ones},
    `${X} dtype`,
    (f) => (x: Tensor, dtype?: string) => f(x.shape, dtype ? dtypeOf(dtype) : x.dtype),
  ),
  relu: operator(`${X} negativeSlope|alpha maxValue threshold`, generalRelu),
  softmax: operator(`${X} axis`, (x: Tensor, axis = -1) =>
    parseAxis(axis, x.rank) === x.rank - 1 ? noteLogits('softmax', x, softmax(x)) : softmax(x, axis),
  ),
  logSoftmax: operator(`${X} axis`, logSoftmax),
  getItem: operator(`${X} *key|sliceSpec`, getItem),
  gelu: operator(`${X} approximate`, (x: Tensor, approximate?: boolean) => gelu(x, Boolean(approximate))),
  leakyRelu: operator(`${X} negativeSlope|alpha`, leakyRelu),
  elu: operator(`${X} alpha`, (x: Tensor, alpha = 1) =>
    where(greater(x, 0), x, mul(math.expm1(minimum(x, 0)), alpha)),
  ),
  clip: operator(
    `${X} ~xMin|clipValueMin ~xMax|clipValueMax`,
    (x: Tensor, low = -Infinity, high = Infinity) => minimum(maximum(x, low), high),
  ),
  round: operator(`${X} decimals`, (x: Tensor, decimals = 0) =>
    div(math.round(mul(x, 10 ** decimals)), 10 ** decimals),
  ),
  cast: operator(`${X} dtype`, as),
  identity: operator(`${X} dtype`, as),
  where: operator('*condition *x1|x *x2|y', (condition: Tensor, a: unknown, b: unknown) =>
    where(condition.cast('bool'), operand(a, b), operand(b, a)),
  ),
  matmul: operator(
    `${X} ${Y} transposeA transposeB adjointA adjointB`,
    (a: unknown, b: unknown, ...flags: boolean[]) => product(float(a), float(b), ...flags),
  ),
  einsum: operator('subscripts|equation *a *b *c *d', (equation: string, ...operands: unknown[]) =>
    einsum(equation, ...operands.filter(Boolean).flat().map(float)),
  ),
  normalize: operator(`${X} axis epsilon order`, (x: Tensor, axis: Axes = -1, epsilon = 1e-7, order = 2) =>
    order === 2
      ? l2Normalize(x, axis, epsilon ** 2)
      : div(x, maximum(pow(sum(pow(math.abs(x), order), axis, true), 1 / order), epsilon)),
  ),
  l2Normalize: operator(`${X} axis epsilon`, (x: Tensor, axis: Axes, epsilon = 1e-12) =>
    l2Normalize(x, axis ?? axesFrom(0, x.rank), epsilon),
  ),
  cumsum: operator(`${X} axis dtype`, (x: Tensor, axis?: number, dtype?: string) =>
    cumsum(as(axis == null ? x.flatten() : x, dtype), axis),
  ),
  'tf.cumsum': operator(`${X} axis exclusive reverse`, cumsum),
  reshape: operator(`${X} newshape|shape`, (x: Tensor, shape: number | number[]) =>
    x.reshape(listOf(shape).map((length) => length ?? -1)),
  ),
  transpose: operator(`${X} axes|perm`, transpose),
  swapaxes: operator(`${X} axis1 axis2`, swapAxes),
  moveaxis: operator(`${X} source destination`, moveAxis),
  expandDims: operator(`${X} axis`, (x: Tensor, axes: number | number[]) =>
    parseAxes(axes, x.rank + listOf(axes).length)
      .toSorted((a, b) => a - b)
      .reduce((wider, axis) => expandDims(wider, axis), x),
  ),
  squeeze: operator(`${X} axis`, (x: Tensor, axes: Axes) =>
    squeeze(x, axes == null ? undefined : listOf(axes)),
  ),
  flip: operator(`${X} axis`, reverse),
  tile: operator(`${X} repeats|multiples`, (x: Tensor, repeats: number | number[]) => {
    const axes = axesFrom(-Math.max(x.rank, listOf(repeats).length), 0);
    const [shape, counts] = [x.shape, listOf(repeats)].map((lengths) =>
      axes.map((axis) => lengths.at(axis) ?? 1),
    );
    return tile(x.reshape(shape), counts);
  }),
  repeat: operator(`${X} repeats axis`, repeat),
  broadcastTo: operator(`${X} shape`, broadcastTo),
  pad: operator(
    `${X} padWidth|paddings *constantValues mode`,
    (x: Tensor, given: number | number[] | number[][], value = 0, mode = 'constant') => {
      const numbers = [given].flat(2);
      const widths = x.shape.map(
        (_, axis) => [0, 1].map((side) => numbers[(2 * axis + side) % numbers.length]) as [number, number],
      );
      return /^constant$/i.test(mode)
        ? pad(x, widths, valuesIn(value))
        : mirrorPad(x, widths, mode.toLowerCase() as 'reflect');
    },
  ),
  split: operator(`${X} indicesOrSections axis`, splitAt),
  splitBySize: operator(`${X} numOrSizeSplits axis num`, (x: Tensor, sizes: number[], axis?: number) =>
    split(x, sizes, axis),
  ),
  unstack: operator(`${X} num axis`, (x: Tensor, _count?: number, axis?: number) => unstack(x, axis)),
  take: operator(`${X}|params *indices axis`, (given: unknown, indices: unknown, axis?: number) => {
    const x = axis == null ? operand(given).flatten() : operand(given);
    return gather(x, fromStart(integers(indices), x.shape.at(axis ?? 0) as number), axis);
  }),
  'tf.gather': operator(
    `${X}|params *indices axis batchDims`,
    (x: unknown, indices: unknown, axis?: number, batchDims = 0) =>
      gather(operand(x), integers(indices), axis ?? batchDims, batchDims),
  ),
  oneHot: operator(
    `${X}|indices numClasses|depth axis dtype onValue offValue`,
    (x: Tensor, depth: number, axis = -1, dtype?: string, on = 1, off = 0) =>
      as(moveAxis(oneHot(x.cast('int32'), depth, on, off, 'float32'), -1, axis), dtype),
  ),
};
