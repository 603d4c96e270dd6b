import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {add, maximum, minimum, mul, sub} from '../../../ops/arithmetic.js';
import {tensor} from '../../../ops/creation.js';
import {floor} from '../../../ops/math.js';
import {numbers} from '../../../graph/values.js';
import type {Attributes} from '../attributes.js';
import {type Executor, reading} from '../executor.js';

/** Rounds to the levels that quantised training has used: a grid over each range, shifted so that it holds zero. */
function roundToGrid(
  x: Tensor,
  lows: number[],
  highs: number[],
  {num_bits = 8, narrow_range}: Attributes,
): Tensor {
  const steps = 2 ** num_bits - (narrow_range ? 2 : 1);
  const grids = lows.map((from, channel) => {
    const to = highs[channel];
    if (from === 0 && to === 0) return [0, 0, 0, 0];
    if (!(from < to)) fail(`the range [${from}, ${to}] is empty.`);
    const scale = Math.fround((to - from) / steps);
    const start = -Math.min(steps, Math.max(0, Math.round(Math.fround(-from / scale)))) * scale;
    return [start, start + steps * scale, scale, 1 / scale];
  });
  const [start, end, scale, inverse] = [0, 1, 2, 3].map((part) =>
    tensor(
      grids.map((grid) => grid[part]),
      grids.length === 1 ? [] : [grids.length],
    ),
  );
  return add(mul(floor(add(mul(sub(maximum(minimum(x, end), start), start), inverse), 0.5)), scale), start);
}

export const FakeQuantWithMinMaxArgs: Executor = ([x], attrs) =>
  roundToGrid(x, [attrs.min ?? -6], [attrs.max ?? 6], attrs);

export const FakeQuantWithMinMaxVars = reading([1, 2], ([x, low, high], attrs) =>
  low ? roundToGrid(x, numbers(low), numbers(high), attrs) : roundToGrid(x, [attrs.min], [attrs.max], attrs),
);

export const FakeQuantWithMinMaxVarsPerChannel: Executor = FakeQuantWithMinMaxVars;
