// A backward kernel that routes `dy` to the winner of each window is linear in `dy`. This is its transpose.
import type {Tensor} from '../../core/tensor.js';
import {sizeOf, stridesOf} from '../../core/shapes.js';
import type {Window} from '../../contracts/geometry/window.js';
import {stack} from '../../ops/joining.js';
import {equal, greater, logicalAnd, where} from '../../ops/logic.js';
import {pad} from '../../ops/padding.js';
import {argMax, sum} from '../../ops/reduction.js';
import {range} from '../../ops/sequences.js';
import {stridedSlice} from '../../ops/slicing.js';

/** What each tap of each window reads, as `[taps, ...outShape]`. */
export function readTaps(x: Tensor, window: Window, padding: number): Tensor {
  const spread = <T>(spatial: T[], other: T): T[] =>
    window.channelsFirst ? [other, other, ...spatial] : [other, ...spatial, other];
  const sides = window.padBefore.map((before, axis): [number, number] => [before, window.padAfter[axis]]);
  const padded = pad(x, spread(sides, [0, 0]), padding);
  const steps = spread(window.strides, 1);
  const taps = Array.from({length: sizeOf(window.filter)}, (_, tap) => {
    const place = stridesOf(window.filter).map(
      (stride, axis) => Math.floor(tap / stride) % window.filter[axis],
    );
    const begin = spread(
      place.map((at, axis) => at * window.dilations[axis]),
      0,
    );
    return stridedSlice(
      padded,
      begin,
      begin.map((start, axis) => start + window.outShape[axis] * steps[axis]),
      steps,
    );
  });
  return stack(taps);
}

/** For each window, the one of `values` at the tap with the best score. Both have the taps on their first axis. */
export function takeWinners(values: Tensor, scores: Tensor): Tensor {
  const competes = greater(scores, -Infinity);
  const taps = range(0, scores.shape[0], 1, 'int32').reshape(
    scores.shape.map((length, axis) => (axis === 0 ? length : 1)),
  );
  const wins = logicalAnd(competes, equal(taps, argMax(where(competes, scores, -Infinity))));
  return sum(where(wins, values, 0), 0);
}
