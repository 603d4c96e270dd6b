// The pools that no kernel has: dilated ones, those of more than two axes, and those that say where each maximum is.
import {sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {lowestValue} from '../../contracts/pooling.js';
import {add, div, mul} from '../../ops/arithmetic.js';
import {gather} from '../../ops/gathering.js';
import {less} from '../../ops/logic.js';
import {transpose} from '../../ops/movement.js';
import {argMax, max, sum} from '../../ops/reduction.js';
import {range} from '../../ops/sequences.js';
import {integers, placesOn} from './indices.js';
import {reduceWindows} from './window-table.js';
import type {Slide} from './windows.js';

export function meansOfWindows(x: Tensor, slides: Slide[]): Tensor {
  const padding = integers(sizeOf(x.shape.slice(2)));
  return reduceWindows(x, slides, 0, (windows, table) => div(sum(windows, 3), sum(less(table, padding), 1)));
}

/** The maxima and, if wanted, their flat places in `x`. */
export function maximaOfWindows(
  x: Tensor,
  slides: Slide[],
  wantsPlaces: boolean,
  isColumnMajor: boolean,
): Tensor[] {
  const lengths = x.shape.slice(2);
  const size = sizeOf(lengths);
  const placesOfMaxima = (windows: Tensor, table: Tensor): Tensor => {
    const [batch, channels, , taps] = windows.shape as number[];
    const best = argMax(windows, 3);
    let places: Tensor = gather(table.flatten(), add(best, mul(placesOn(best, 2), integers(taps))));
    if (isColumnMajor)
      places = gather(
        transpose(range(0, size, 1, 'int32').reshape([...lengths].reverse())).flatten(),
        places,
      );
    return add(
      places,
      mul(range(0, batch * channels, 1, 'int32').reshape([batch, channels, 1]), integers(size)),
    );
  };
  const reductions = [(windows: Tensor): Tensor => max(windows, 3), ...(wantsPlaces ? [placesOfMaxima] : [])];
  return reductions.map((reduce) => reduceWindows(x, slides, lowestValue(x.dtype), reduce));
}
