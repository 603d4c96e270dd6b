import type {Tensor} from '../../../core/tensor.js';
import * as arithmetic from '../../../ops/arithmetic.js';
import {equal, where} from '../../../ops/logic.js';
import {abs, floor, log, log1p, sign} from '../../../ops/math.js';
import {quotient, remainder} from '../../division.js';
import type {Executor} from '../executor.js';
import {wrapping} from '../narrow-types.js';
import {isChannelsFirst} from '../windows.js';

export const Add = wrapping(([a, b]) => arithmetic.add(a, b));
export const AddV2 = wrapping(([a, b]) => arithmetic.add(a, b));
export const Sub = wrapping(([a, b]) => arithmetic.sub(a, b));
export const Mul = wrapping(([a, b]) => arithmetic.mul(a, b));
export const RealDiv: Executor = ([a, b]) => arithmetic.div(a, b);
export const DivNoNan: Executor = ([a, b]) => arithmetic.divNoNan(a, b);
export const FloorDiv: Executor = ([a, b]) => arithmetic.floorDiv(a, b);
export const FloorMod: Executor = ([a, b]) => arithmetic.mod(a, b);
export const Maximum: Executor = ([a, b]) => arithmetic.maximum(a, b);
export const Minimum: Executor = ([a, b]) => arithmetic.minimum(a, b);
export const Pow = wrapping(([a, b]) => arithmetic.pow(a, b));
export const SquaredDifference = wrapping(([a, b]) => arithmetic.squaredDifference(a, b));
export const Atan2: Executor = ([a, b]) => arithmetic.atan2(a, b);
export const AddN = wrapping((inputs) => arithmetic.addN(inputs));

export const BiasAdd = wrapping(([x, bias], {data_format}) =>
  arithmetic.add(x, isChannelsFirst(data_format) ? bias.reshape([-1, ...x.shape.slice(2).fill(1)]) : bias),
);

export const BiasAddV1: Executor = BiasAdd;

/** Zero where `factor` is, even if `result` is NaN there. */
function zeroWith(factor: Tensor, result: Tensor): Tensor {
  return where(equal(factor, 0), 0, result);
}

export const MulNoNan: Executor = ([a, b]) => zeroWith(b, arithmetic.mul(a, b));
export const Xdivy: Executor = ([a, b]) => zeroWith(a, arithmetic.div(a, b));
export const Xlogy: Executor = ([a, b]) => zeroWith(a, arithmetic.mul(a, log(b)));
export const Xlog1py: Executor = ([a, b]) => zeroWith(a, arithmetic.mul(a, log1p(b)));

// TensorFlow's Div of integers and its Mod round towards zero, where `div` and `mod` round down.
export const Div: Executor = ([a, b]) => quotient(a, b);
export const Mod: Executor = ([a, b]) => remainder(a, b);
export const TruncateMod: Executor = Mod;

export const TruncateDiv: Executor = ([a, b]) => {
  const ratio = quotient(a, b);
  return ratio.dtype === 'int32' ? ratio : arithmetic.mul(sign(ratio), floor(abs(ratio)));
};
