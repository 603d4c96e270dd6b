import {checkShape, sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {gather} from '../../ops/gathering.js';
import {pad} from '../../ops/padding.js';
import {integers} from './indices.js';
import type {Slide} from './windows.js';

/** For each window and each of its taps, the flat place that it reads. The place after the last is the padding. */
export function windowTable(slides: Slide[]): Tensor {
  const [windows, taps, size] = (['steps', 'taps', 'length'] as const).map((key) =>
    sizeOf(slides.map((slide) => slide[key])),
  );
  const table = new Int32Array(checkShape([windows, taps])).map((_, at) => {
    let [window, tap, place, step] = [Math.floor(at / taps), at % taps, 0, 1];
    for (let axis = slides.length; axis-- > 0;) {
      const slide = slides[axis];
      const index =
        (window % slide.steps) * slide.stride - slide.before + (tap % slide.taps) * slide.dilation;
      if (index < 0 || index >= slide.length) return size;
      place += index * step;
      step *= slide.length;
      window = Math.floor(window / slide.steps);
      tap = Math.floor(tap / slide.taps);
    }
    return place;
  });
  return integers(table, [windows, taps]);
}

/** Reduces windows that no kernel takes. `reduce` gets `[batch, channels, windows, taps]`, and the table. */
export function reduceWindows(
  x: Tensor,
  slides: Slide[],
  padding: number,
  reduce: (windows: Tensor, table: Tensor) => Tensor,
): Tensor {
  const planes = x.shape.slice(0, 2);
  const table = windowTable(slides);
  const flat = pad(
    x.reshape([...planes, sizeOf(x.shape.slice(2))]),
    [
      [0, 0],
      [0, 0],
      [0, 1],
    ],
    padding,
  );
  return reduce(gather(flat, table, 2), table).reshape([...planes, ...slides.map(({steps}) => steps)]);
}
