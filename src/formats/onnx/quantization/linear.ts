// Between floats and integers that stand for `(integer - zero) * scale`.
import {asDataType} from '../../../core/conversion.js';
import {fail} from '../../../core/errors.js';
import {parseAxis, sameShape, showShape} from '../../../core/shapes.js';
import {run, type Tensor, tensorOf} from '../../../core/tensor.js';
import {DynamicQuantize} from '../../../contracts/quantized.js';
import {clipByValue} from '../../../ops/activation.js';
import {add, div, mul, sub} from '../../../ops/arithmetic.js';
import {gather} from '../../../ops/gathering.js';
import {round} from '../../../ops/math.js';
import {type ElementType, rangeOf} from '../element-types.js';

/** Integers with their scale and their zero point, both of which broadcast to them. */
export type Quantized = [integers: Tensor, scale: Tensor, zero?: Tensor];

/** Makes a scale or a zero point broadcast to `shape`. It is one for all, for each index of an axis, or for each block of them. */
export function spread<T extends Tensor | undefined>(
  given: T,
  shape: number[],
  axis: number,
  blockSize = 0,
): T {
  if (!given || given.size === 1) return given?.reshape([]) as T;
  const at = parseAxis(axis, shape.length);
  const length = shape[at];
  const expected = blockSize
    ? shape.map((each, place) => (place === at ? Math.ceil(length / blockSize) : each))
    : [length];
  if (!sameShape(given.shape, expected)) {
    fail(
      `the scales and zero points of ${showShape(shape)} along axis ${at} must have the shape ` +
        `${showShape(expected)}, but have ${showShape(given.shape)}.`,
    );
  }
  if (!blockSize) return given.reshape(shape.slice(at).map((_, place) => (place ? 1 : length))) as T;
  const blocks = Int32Array.from({length}, (_, index) => index / blockSize);
  return gather(given, tensorOf(blocks, [length], 'int32'), at) as T;
}

/** Integers less their zero point, as floats. */
export function centered(integers: Tensor, zero?: Tensor): Tensor {
  return asDataType(zero ? sub(integers, zero) : integers, 'float32');
}

export function dequantize(integers: Tensor, scale: Tensor, zero?: Tensor): Tensor {
  return mul(centered(integers, zero), scale);
}

/** The nearest integers of a type to `steps + zero`. Ties go to an even number of steps. */
export function toLevels(steps: Tensor, zero: Tensor | undefined, type: ElementType = 'uint8'): Tensor {
  if (!/^u?int(2|4|8|16)$/.test(type)) fail(`quantizing to ${type} is not supported.`);
  const rounded = round(steps);
  return clipByValue(zero ? add(rounded, zero) : rounded, ...rangeOf(type)).cast('int32');
}

export function quantize(x: Tensor, scale: Tensor, zero?: Tensor, type?: ElementType): Tensor {
  return toLevels(div(asDataType(x, 'float32'), scale), zero, type);
}

/** As uint8, whose range then just holds the values and 0. */
export function quantizeDynamically(x: Tensor): Required<Quantized> {
  return run(DynamicQuantize, {x}, {}) as Required<Quantized>;
}
