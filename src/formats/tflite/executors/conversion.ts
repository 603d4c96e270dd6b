import {fail} from '../../../core/errors.js';
import {parseAxis} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {valuesOf} from '../../../graph/values.js';
import {bitsOf, dtypeOf} from '../../../io/weights/elements.js';
import {clipByValue} from '../../../ops/activation.js';
import {add, mul, sub} from '../../../ops/arithmetic.js';
import {real} from '../../../ops/complex.js';
import {tensor} from '../../../ops/creation.js';
import {abs, floor, round, sign} from '../../../ops/math.js';
import {narrowed} from '../../tensorflow/narrowing.js';
import {type Executor, reading} from '../executor.js';

export {FakeQuantWithMinMaxArgs as FAKE_QUANT} from '../../tensorflow/executors/fake-quantization.js';

/** The types whose upper half int32 cannot stand for. A cast to one looks at its values. */
const UNSIGNED = /^uint(32|64)$/;

export const CAST = reading(
  (_, {attrs}) => (UNSIGNED.test(attrs.type) ? [0] : []),
  ([x], {type}) => {
    if (type === 'complex64') return x.cast(type);
    if (UNSIGNED.test(type) && valuesOf(x).some((value) => value <= -1 || value >= 2 ** 31))
      fail(`${type} is held in int32, so its values must be from 0 to 2^31 - 1.`);
    const y = (x.dtype === 'complex64' ? real(x) : x).cast(dtypeOf(type));
    if (type === 'bool' || bitsOf(type) >= 32) return y;
    if (bitsOf(type) < 8) fail(`it cannot cast to ${type}.`);
    return narrowed(y, type === 'float16' ? 'HALF' : type.toUpperCase());
  },
);

/** Applies one number to all of a tensor, or one to each step along an axis. */
function along(apply: typeof mul, x: Tensor, values: number[], axis: number, neutral: number): Tensor {
  if (values.every((value) => value === neutral)) return x;
  const ones = (): number[] => x.shape.slice(parseAxis(axis, x.rank) + 1).fill(1);
  return apply(x, tensor(values, values.length === 1 ? [] : [values.length, ...ones()]));
}

export const DEQUANTIZE: Executor = ([x], {scale, zero_point, axis}) =>
  along(mul, along(sub, x.cast('float32'), zero_point, axis, 0), scale, axis, 1);

/** An average of whole numbers is this near a tie only if it is one, but for the error of floats. */
const TIE_MARGIN = 2 ** -14;

/** The reader gives it the factor to multiply by, and the bounds of its type or of an activation. */
export const QUANTIZE: Executor = ([x], {scale, zero_point, axis, min, max, ties}) => {
  const steps = along(mul, x, scale, axis, 1);
  const up = (y: Tensor): Tensor => floor(add(y, 0.5 + TIE_MARGIN));
  const whole = ties === 'away' ? mul(sign(steps), up(abs(steps))) : ties ? up(steps) : round(steps);
  return clipByValue(along(add, whole, zero_point, axis, 0), min, max).cast('int32');
};
