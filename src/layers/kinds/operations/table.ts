// The functions of keras.ops, and of TensorFlow in Keras 2, that a model's graph may call.
import type {DataType} from '../../../core/dtypes.js';
import {fail} from '../../../core/errors.js';
import {parseAxis} from '../../../core/shapes.js';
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
import {tensor} from '../../../ops/creation.js';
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
import {pad} from '../../../ops/padding.js';
import {all, any, argMax, argMin, max, mean, min, prod, sum} from '../../../ops/reduction.js';
import {cumsum} from '../../../ops/scan.js';
import {expandDims, squeeze} from '../../../ops/shaping.js';
import {split, unstack} from '../../../ops/slicing.js';
import {logSoftmax, softmax} from '../../../ops/softmax.js';
import {gelu} from '../../../ops/transformer.js';
import {logSumExp, moments} from '../../../ops/statistics.js';
import {activate} from '../../activations/activation.js';
import * as activations from '../../activations/functions.js';
import {noteLogits} from '../../engine/logits.js';
import {axesFrom, listOf} from '../../engine/types.js';
import {generalRelu} from '../activations.js';
import {l2Normalize} from '../unit-length.js';
import {getItem} from './indexing.js';

type Axes = number | number[] | undefined;

/** A function, and the names by which its parameters may be passed: apart by spaces, and alternatives by bars. */
export interface Operator {
  parameters: string;
  compute(...args: never[]): Tensor | Tensor[];
}

const X = 'x|x1|a|input|inputTensor|tensor|features|logits|t';
const Y = 'x2|y|b';

export function dtypeOf(name: string): DataType {
  return name === 'bool'
    ? name
    : /int/.test(name)
      ? 'int32'
      : /float/.test(name)
        ? 'float32'
        : fail(`the dtype '${name}' is not supported.`);
}

/** A constant as a tensor: of integers if it is whole and meets integers, as NumPy has it. */
function operand(value: unknown, other?: unknown): Tensor {
  if (value instanceof Tensor) return value;
  const isWhole =
    other instanceof Tensor && other.dtype === 'int32' && [value].flat(Infinity).every(Number.isInteger);
  return tensor(value as number[], undefined, isWhole ? 'int32' : undefined);
}

function float(x: unknown): Tensor {
  return operand(x).cast('float32');
}

function table<F>(
  functions: Record<string, F>,
  parameters: string,
  wrap: (f: F) => Operator['compute'],
): Record<string, Operator> {
  return Object.fromEntries(
    Object.entries(functions).map(([name, f]) => [name, {parameters, compute: wrap(f)}]),
  );
}

type Binary = (a: Tensor, b: Tensor) => Tensor;
type Reduction = (x: Tensor, axes: Axes, keepDims?: boolean) => Tensor;

const variance: Reduction = (x, axes, keepDims) => moments(x, axes, keepDims).variance;

function operator(parameters: string, compute: Operator['compute']): Operator {
  return {parameters, compute};
}

function product(a: Tensor, b: Tensor, transposeA?: boolean, transposeB?: boolean): Tensor {
  if (b.rank > 1) return matMul(a, b, transposeA, transposeB);
  return sum(mul(a, b), -1);
}

function repeat(x: Tensor, times: number, axis: number): Tensor {
  const at = parseAxis(axis, x.rank);
  const spread = expandDims(x, at + 1);
  return tile(
    spread,
    spread.shape.map((_, index) => (index === at + 1 ? times : 1)),
  ).reshape(x.shape.with(at, x.shape[at] * times));
}

function moveAxis(x: Tensor, source: number, destination: number): Tensor {
  const [from, to] = [source, destination].map((axis) => parseAxis(axis, x.rank));
  return transpose(x, axesFrom(0, x.rank).toSpliced(from, 1).toSpliced(to, 0, from));
}

function swapAxes(x: Tensor, first: number, second: number): Tensor {
  const [a, b] = [first, second].map((axis) => parseAxis(axis, x.rank));
  return transpose(x, axesFrom(0, x.rank).with(a, b).with(b, a));
}

function splitAt(x: Tensor, at: number | number[], axis = 0): Tensor[] {
  const sizes = Array.isArray(at)
    ? [...at, x.shape.at(axis) as number].map((end, index) => end - (at[index - 1] ?? 0))
    : at;
  return split(x, sizes, axis);
}

export const OPERATORS: Record<string, Operator> = {
  ...table(math as unknown as Record<string, (x: Tensor) => Tensor>, X, (f) => (x: Tensor) => f(float(x))),
  ...table(
    {
      absolute: math.abs,
      negative: math.neg,
      arctan: math.atan,
      arcsin: math.asin,
      arccos: math.acos,
      logicalNot,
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
      logicalAnd,
      logicalOr,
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
      any,
      all,
      logsumexp: logSumExp,
      var: variance,
      std: (...args) => math.sqrt(variance(...args)),
    },
    `${X} axis keepdims`,
    (f) => f,
  ),
  ...table(
    {argmax: argMax, argmin: argMin},
    `${X} axis`,
    (f) => (x: Tensor, axis?: number) => (axis == null ? f(x.flatten()) : f(x, axis)),
  ),
  ...table(
    {concatenate: concat, stack},
    'xs|x|values axis',
    (f) => (xs: Tensor[], axis?: number) =>
      f(xs.some(({dtype}) => dtype !== xs[0].dtype) ? xs.map(float) : xs, axis),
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
  getItem: operator(`${X} key|sliceSpec`, getItem),
  gelu: operator(`${X} approximate`, (x: Tensor, approximate?: boolean) => gelu(x, Boolean(approximate))),
  leakyRelu: operator(`${X} negativeSlope|alpha`, leakyRelu),
  elu: operator(`${X} alpha`, (x: Tensor, alpha = 1) =>
    where(greater(x, 0), x, mul(math.expm1(minimum(x, 0)), alpha)),
  ),
  clip: operator(`${X} xMin|clipValueMin xMax|clipValueMax`, (x: Tensor, low = -Infinity, high = Infinity) =>
    minimum(maximum(x, low), high),
  ),
  round: operator(`${X} decimals`, (x: Tensor, decimals = 0) =>
    div(math.round(mul(x, 10 ** decimals)), 10 ** decimals),
  ),
  cast: operator(`${X} dtype`, (x: Tensor, dtype: string) => x.cast(dtypeOf(dtype))),
  identity: operator(X, (x: Tensor) => x),
  where: operator('condition x1|x x2|y', (condition: Tensor, a: unknown, b: unknown) =>
    where(condition.cast('bool'), operand(a, b), operand(b, a)),
  ),
  matmul: operator(`${X} ${Y} transposeA transposeB`, (a: unknown, b: unknown, ...flags: boolean[]) =>
    product(float(a), float(b), ...flags),
  ),
  einsum: operator('subscripts|equation a b c', (equation: string, ...operands: unknown[]) =>
    einsum(equation, ...operands.filter(Boolean).map(float)),
  ),
  normalize: operator(`${X} axis epsilon order`, (x: Tensor, axis: Axes = -1, epsilon = 1e-7, order = 2) =>
    order === 2 ? l2Normalize(x, axis, epsilon ** 2) : fail(`a norm of order ${order} is not supported.`),
  ),
  l2Normalize: operator(`${X} axis epsilon`, (x: Tensor, axis: Axes, epsilon = 1e-12) =>
    l2Normalize(x, axis ?? axesFrom(0, x.rank), epsilon),
  ),
  cumsum: operator(`${X} axis`, (x: Tensor, axis?: number) =>
    axis == null ? cumsum(x.flatten()) : cumsum(x, axis),
  ),
  reshape: operator(`${X} newshape|shape`, (x: Tensor, shape: number | number[]) =>
    x.reshape(listOf(shape).map((length) => length ?? -1)),
  ),
  transpose: operator(`${X} axes|perm`, transpose),
  swapaxes: operator(`${X} axis1 axis2`, swapAxes),
  moveaxis: operator(`${X} source destination`, moveAxis),
  expandDims: operator(`${X} axis`, (x: Tensor, axes: number | number[]) =>
    listOf(axes).reduce((wider, axis) => expandDims(wider, axis), x),
  ),
  squeeze: operator(`${X} axis`, (x: Tensor, axes: Axes) =>
    squeeze(x, axes == null ? undefined : listOf(axes)),
  ),
  flip: operator(`${X} axis`, reverse),
  tile: operator(`${X} repeats|multiples`, (x: Tensor, repeats: number | number[]) =>
    tile(
      x,
      x.shape.map((_, axis) => listOf(repeats).at(axis - x.rank) ?? 1),
    ),
  ),
  repeat: operator(`${X} repeats axis`, repeat),
  broadcastTo: operator(`${X} shape`, broadcastTo),
  pad: operator(
    `${X} padWidth|paddings constantValues mode`,
    (x: Tensor, widths: [number, number][], value = 0, mode = 'constant') =>
      /^constant$/i.test(mode) ? pad(x, widths, value) : fail(`padding by '${mode}' is not supported.`),
  ),
  split: operator(`${X} indicesOrSections axis`, splitAt),
  splitBySize: operator(`${X}|value numOrSizeSplits axis`, split),
  unstack: operator(`${X}|value num axis`, (x: Tensor, _count?: number, axis?: number) => unstack(x, axis)),
  take: operator(`${X}|params indices axis`, (x: Tensor, indices: unknown, axis?: number) =>
    gather(axis == null ? x.flatten() : x, operand(indices).cast('int32'), axis ?? 0),
  ),
  oneHot: operator(`${X}|indices numClasses|depth`, (x: Tensor, depth: number) =>
    oneHot(x.cast('int32'), depth, 1, 0, 'float32'),
  ),
};
