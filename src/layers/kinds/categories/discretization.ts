import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {type AdaptBatch, type AdaptDataset, type Adapted, adapting} from '../../engine/adapting.js';
import {factory, withOptions} from '../../engine/built-in.js';
import {list, maybe, or, positive, real} from '../../engine/options.js';
import {axesFrom, type Stored} from '../../engine/types.js';
import {Categorical, outputMode} from './encoding.js';

/** How many of some rising numbers are at most a value. */
function countUpTo(rising: ArrayLike<number>, value: number): number {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (value < rising[middle]) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Puts numbers in the bins between some boundaries. */
export class Discretization extends withOptions(Categorical, () => ({
  binBoundaries: maybe(list(real)),
  /** How many bins `adapt` makes. */
  numBins: maybe(positive),
  /** How roughly Keras may find quantiles. They are exact here. */
  epsilon: or(real, 0.01),
  outputMode,
})) {
  static override className = 'Discretization';

  protected get depth(): number {
    return this.binBoundaries
      ? this.binBoundaries.length + 1
      : (this.numBins ?? fail("it needs 'binBoundaries' or 'numBins'."));
  }

  /** Chooses the boundaries so that `numBins` bins hold equal shares of the data. */
  adapt<Data extends AdaptBatch | AdaptDataset>(data: Data): Adapted<Data> {
    const batches: number[][] = [];
    return adapting(
      this.name,
      data,
      (x) => batches.push([...x.dataSync()]),
      () => {
        const values = Float32Array.from(batches.flat()).sort();
        this.split(
          values,
          values.map(() => 1),
        );
      },
    );
  }

  /** Some versions of Keras store, in place of the boundaries, rising values over how many each stands for. */
  restore({arrays}: Stored): void {
    const summary = arrays['0']?.();
    if (summary?.length && !this.binBoundaries)
      this.split(summary.subarray(0, summary.length / 2), summary.subarray(summary.length / 2));
    if (!this.binBoundaries) fail('the file holds no boundaries for it.');
  }

  private split(values: Float32Array, counts: Float32Array): void {
    const bins = this.numBins ?? fail("it needs 'numBins' to adapt.");
    let total = 0;
    const ranks = Array.from(counts, (count) => (total += count));
    this.binBoundaries = axesFrom(1, bins).map((bin) => {
      const rank = (total * bin) / bins;
      const at = countUpTo(ranks, rank);
      if (at === 0) return values[0];
      return Math.fround(
        values[at - 1] + ((values[at] - values[at - 1]) * (rank - ranks[at - 1])) / counts[at],
      );
    });
  }

  protected override forward(x: Tensor): Tensor {
    const boundaries = Float32Array.from(
      this.binBoundaries ?? fail("it needs 'binBoundaries', or a call of adapt()."),
    );
    if (boundaries.some((boundary, at) => boundary < boundaries[at - 1]))
      fail("its 'binBoundaries' must rise.");
    if (x.dtype === 'string') fail('its input must hold numbers, not strings.');
    return this.encoded(
      Array.from(x.dataSync(), (value) => countUpTo(boundaries, value)),
      this.outputShapeFor(x.shape),
    );
  }
}

/** Puts numbers in the bins between some boundaries, which `adapt` can find. */
export const discretization = factory(Discretization);
