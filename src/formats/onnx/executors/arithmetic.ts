import type {Tensor} from '../../../core/tensor.js';
import {add, bitwiseAnd, div, maximum, minimum, mod, mul, pow, sub} from '../../../ops/arithmetic.js';
import {quotient, remainder, shiftRight} from '../../division.js';
import {choose} from '../arguments.js';
import type {Executor} from '../executor.js';
import {integers} from '../indices.js';
import {wrapping} from '../narrow-types.js';

export const Add = wrapping(([a, b]) => add(a, b));
export const Sub = wrapping(([a, b]) => sub(a, b));
export const Mul = wrapping(([a, b]) => mul(a, b));
export const Pow: Executor = ([a, b]) => pow(a, b).cast(a.dtype);

export const Div: Executor = ([a, b]) => quotient(a, b);
export const Mod: Executor = ([a, b], {fmod}) => (fmod ? remainder(a, b) : mod(a, b));

function total(inputs: Tensor[]): Tensor {
  return inputs.reduce((a, b) => add(a, b));
}

export const Sum: Executor = total;
export const Mean: Executor = (inputs) => div(total(inputs), inputs.length);
export const Max: Executor = (inputs) => inputs.reduce((a, b) => maximum(a, b));
export const Min: Executor = (inputs) => inputs.reduce((a, b) => minimum(a, b));

function bitwiseOr(a: Tensor, b: Tensor): Tensor {
  return add(a, sub(b, bitwiseAnd(a, b)));
}

export const BitwiseAnd: Executor = ([a, b]) => bitwiseAnd(a, b);
export const BitwiseOr: Executor = ([a, b]) => bitwiseOr(a, b);
export const BitwiseXor: Executor = ([a, b]) => sub(bitwiseOr(a, b), bitwiseAnd(a, b));
export const BitwiseNot = wrapping(([x]) => sub(integers(-1), x));

function shiftLeft(x: Tensor, bits: Tensor): Tensor {
  return mul(x, pow(integers(2), bits));
}

export const BitShift = wrapping(([x, bits], {direction}) =>
  choose('direction', direction, {LEFT: shiftLeft, RIGHT: shiftRight})(x, bits),
);
