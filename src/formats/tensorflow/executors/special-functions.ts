import type {Tensor} from '../../../core/tensor.js';
import {add, div, maximum, minimum, mul, sub} from '../../../ops/arithmetic.js';
import {equal, isInf, less, lessEqual, logicalAnd, where} from '../../../ops/logic.js';
import {
  abs,
  erf,
  erfc,
  exp,
  log,
  log1p,
  neg,
  reciprocal,
  round,
  sign,
  sin,
  sqrt,
  square,
  tan,
} from '../../../ops/math.js';
import type {Executor} from '../executor.js';

/** From here on, Stirling's series is as exact as a float. */
const STIRLING_FROM = 5;

/** `coefficients[0] + coefficients[1] / x² + …`. */
function series(x: Tensor, coefficients: number[]): Tensor {
  const step = reciprocal(square(x));
  return coefficients.reduceRight<Tensor>((sum, next) => add(mul(sum, step), next), mul(step, 0));
}

/** `x`, raised by whole steps to where the series holds, and `term` of each value on the way, summed. */
function raise(x: Tensor, term: (value: Tensor) => Tensor): [Tensor, Tensor] {
  let [raised, total] = [x, mul(minimum(x, 1), 0)];
  for (let step = 0; step < STIRLING_FROM; step++) {
    const isLow = less(raised, STIRLING_FROM);
    total = where(isLow, add(total, term(raised)), total);
    raised = where(isLow, add(raised, 1), raised);
  }
  return [raised, total];
}

/** π times the distance to the nearest whole number, which keeps its digits near a pole. */
function angleOf(x: Tensor): Tensor {
  return mul(sub(x, round(x)), Math.PI);
}

export const Lgamma: Executor = ([x]) => {
  const isReflected = lessEqual(x, 0);
  const [z, logs] = raise(where(isReflected, sub(1, x), x), log);
  const leading = add(mul(sub(z, 0.5), sub(log(z), 1)), (Math.log(2 * Math.PI) - 1) / 2);
  const y = sub(add(leading, div(series(z, [1 / 12, -1 / 360, 1 / 1260]), z)), logs);
  const reflected = sub(sub(Math.log(Math.PI), log(abs(sin(angleOf(x))))), y);
  return where(isInf(x), Infinity, where(isReflected, reflected, y));
};

export const Digamma: Executor = ([x]) => {
  const isReflected = lessEqual(x, 0);
  const [z, steps] = raise(where(isReflected, sub(1, x), x), reciprocal);
  const y = sub(sub(log(z), div(add(div(series(z, [1 / 12, -1 / 120, 1 / 252]), z), 0.5), z)), steps);
  const isPole = logicalAnd(isReflected, equal(x, round(x)));
  return where(isPole, NaN, where(isReflected, sub(y, div(Math.PI, tan(angleOf(x)))), y));
};

/** The inverse of `erf` at `y`, given `rest`, which is `1 - |y|` with its own digits: Halley's steps from Winitzki's estimate. */
function inverseErf(y: Tensor, rest: Tensor): Tensor {
  const size = abs(y);
  const isNear = less(size, 0.5);
  const logarithm = add(log(rest), log1p(size));
  const middle = add(mul(logarithm, 0.5), 2 / (Math.PI * 0.147));
  const estimate = sqrt(maximum(sub(sqrt(sub(square(middle), div(logarithm, 0.147))), middle), 0));
  let x = where(isNear, size, estimate);
  for (let step = 0; step < 3; step++) {
    const excess = where(isNear, sub(erf(x), size), sub(rest, erfc(x)));
    const newton = div(mul(excess, Math.sqrt(Math.PI) / 2), exp(neg(square(x))));
    x = sub(x, div(newton, add(mul(x, newton), 1)));
  }
  return mul(sign(y), where(equal(rest, 0), Infinity, x));
}

export const Erfinv: Executor = ([y]) => inverseErf(y, sub(1, abs(y)));

export const Ndtri: Executor = ([p]) =>
  mul(inverseErf(sub(mul(p, 2), 1), mul(minimum(p, sub(1, p)), 2)), Math.SQRT2);
