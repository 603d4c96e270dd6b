// Reads images at coordinates that lie between their pixels, and that tensors give.
import {sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {clipByValue} from '../../ops/activation.js';
import {add, mod, mul, sub} from '../../ops/arithmetic.js';
import {gather} from '../../ops/gathering.js';
import {equal, isNaN, less, where} from '../../ops/logic.js';
import {abs, floor, round} from '../../ops/math.js';
import {integers} from './indices.js';
import {moveAxis} from './layouts.js';

/** A whole coordinate on one axis, and the share that its pixel has in a sample. */
export type Tap = [index: Tensor, weight: Tensor | number];

const CUBIC_A = -0.75;

function cubicWeight(distance: Tensor): Tensor {
  const polynomial = (...factors: number[]): Tensor =>
    factors
      .slice(1)
      .reduce<Tensor | number>((sum, factor) => add(mul(distance, sum), factor), factors[0]) as Tensor;
  const a = CUBIC_A;
  return where(less(distance, 1), polynomial(a + 2, -a - 3, 0, 1), polynomial(a, -5 * a, 8 * a, -4 * a));
}

function tapsAround(offsets: number[], weigh: (distance: Tensor) => Tensor): (at: Tensor) => Tap[] {
  return (at) =>
    offsets.map((offset) => add(floor(at), offset)).map((index) => [index, weigh(abs(sub(at, index)))]);
}

export const nearestTaps = (at: Tensor): Tap[] => [[round(at), 1]];
export const linearTaps = tapsAround([0, 1], (distance) => sub(1, distance));
export const cubicTaps = tapsAround([-1, 0, 1, 2], cubicWeight);

/** Coordinates, bounced between two walls until they lie inside. */
export function reflected(at: Tensor, low: number, high: number): Tensor {
  const width = high - low;
  return width > 0 ? sub(high, abs(sub(mod(sub(at, low), 2 * width), width))) : add(mul(at, 0), low);
}

/** A tap whose pixel counts as zero if it lies outside an axis. */
export function zeroOutside([index, weight]: Tap, length: number): Tap {
  return [index, where(equal(index, clipByValue(index, 0, length - 1)), weight, 0)];
}

/**
 * Samples `[batch, channels, ...lengths]` with some taps of the shape `[batch, points]` for each spatial axis. It
 * gives `[batch, channels, points]`. A tap outside reads the nearest pixel.
 */
export function sample(x: Tensor, axes: Tap[][]): Tensor {
  const [batch, channels, ...lengths] = x.shape;
  const pixels = moveAxis(x, 1, x.rank - 1).reshape([batch, sizeOf(lengths), channels]);
  let corners: Tap[] = [[integers(0), 1]];
  axes.forEach((taps, axis) => {
    corners = taps.flatMap(([index, weight]) => {
      const inside = clipByValue(where(isNaN(index), 0, index), 0, lengths[axis] - 1).cast('int32');
      return corners.map(([place, share]): Tap => [
        add(mul(place, integers(lengths[axis])), inside),
        mul(share, weight),
      ]);
    });
  });
  const terms = corners.map(([place, weight]) => {
    const share = weight as Tensor;
    return mul(gather(pixels, place, 1, 1), share.reshape([...share.shape, 1]));
  });
  return moveAxis(
    terms.reduce((sum, term) => add(sum, term)),
    2,
    1,
  );
}
