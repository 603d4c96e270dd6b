import type {Tensor} from '../../core/tensor.js';
import {
  add,
  addN,
  atan2,
  bitwiseAnd,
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
} from '../../ops/arithmetic.js';
import {abs, sign} from '../../ops/math.js';
import type {Executor} from '../executor.js';
import {wrapping} from '../narrow-types.js';
import {isChannelsFirst} from '../windows.js';

export const Add = wrapping(([a, b]) => add(a, b));
export const AddV2 = wrapping(([a, b]) => add(a, b));
export const Sub = wrapping(([a, b]) => sub(a, b));
export const Mul = wrapping(([a, b]) => mul(a, b));
export const RealDiv: Executor = ([a, b]) => div(a, b);
export const DivNoNan: Executor = ([a, b]) => divNoNan(a, b);
export const FloorDiv: Executor = ([a, b]) => floorDiv(a, b);
export const FloorMod: Executor = ([a, b]) => mod(a, b);
export const Maximum: Executor = ([a, b]) => maximum(a, b);
export const Minimum: Executor = ([a, b]) => minimum(a, b);
export const Pow = wrapping(([a, b]) => pow(a, b));
export const SquaredDifference = wrapping(([a, b]) => squaredDifference(a, b));
export const Atan2: Executor = ([a, b]) => atan2(a, b);
export const BitwiseAnd: Executor = ([a, b]) => bitwiseAnd(a, b);
export const AddN = wrapping((inputs) => addN(inputs));

export const BiasAdd = wrapping(([x, bias], {data_format}) =>
  add(x, isChannelsFirst(data_format) ? bias.reshape([-1, ...x.shape.slice(2).fill(1)]) : bias),
);

// TensorFlow's Div of integers and its Mod round towards zero, where `div` and `mod` round down.
export const Div: Executor = ([a, b]) =>
  a.dtype === 'int32' ? floorDiv(sub(a, remainder(a, b)), b) : div(a, b);

export const Mod: Executor = ([a, b]) => remainder(a, b);

function remainder(a: Tensor, b: Tensor): Tensor {
  return mul(sign(a), mod(abs(a), abs(b))).cast(a.dtype);
}
