import type {Tensor} from '../../core/tensor.js';
import {add, mul, sub} from '../../ops/arithmetic.js';
import {square} from '../../ops/math.js';
import {batchNorm} from '../../ops/normalization.js';
import {mean} from '../../ops/reduction.js';
import {axesOf} from './arguments.js';

export function momentsOf(x: Tensor, axes: number[]): {average: Tensor; centred: Tensor; variance: Tensor} {
  const average = mean(x, axes, true);
  const centred = sub(x, average);
  return {average, centred, variance: mean(square(centred), axes, true)};
}

/** Normalises by the batch's own statistics, and also gives the running ones. All broadcast against `x`. */
export function trainingBatchNorm(
  [x, scale, bias, ...running]: Tensor[],
  epsilon: number,
  momentum: number,
): Tensor[] {
  const {average, variance} = momentsOf(x, [0, ...axesOf(x, 2)]);
  const updated = [average, variance].map((now, at) =>
    add(mul(running[at], momentum), mul(now, 1 - momentum)).flatten(),
  );
  return [batchNorm(x, average, variance, bias, scale, epsilon), ...updated];
}
