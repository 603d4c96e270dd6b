// The loops over windows work with the channels last, and turn other tensors about on their way in and out.
import type {TypedArray} from '../../../core/dtypes.js';
import {sizeOf} from '../../../core/shapes.js';
import {type Window, withThreeAxes} from '../../../contracts/geometry/window.js';
import {transposeEach} from './products.js';

/**
 * Calls `visit` for each tap that lies inside the input, with the flat indices of the input pixel, the output
 * pixel and the tap. Output pixels come in order, and so do the taps of each.
 */
export function forEachTap(
  window: Window,
  visit: (source: number, target: number, tap: number) => void,
): void {
  const {batch, input, output, filter, strides, dilations, padBefore} = withThreeAxes(window);
  const [planes, rows, columns] = output.map((length, axis) =>
    Array.from({length}, (_, place) =>
      Array.from({length: filter[axis]}, (_, tap) => ({
        tap,
        at: place * strides[axis] - padBefore[axis] + tap * dilations[axis],
      })).filter(({at}) => at >= 0 && at < input[axis]),
    ),
  );
  for (let image = 0, target = 0; image < batch; image++) {
    for (const plane of planes) {
      for (const row of rows) {
        for (const column of columns) {
          for (const z of plane) {
            for (const y of row) {
              const source = ((image * input[0] + z.at) * input[1] + y.at) * input[2];
              const tap = (z.tap * filter[1] + y.tap) * filter[2];
              for (const x of column) visit(source + x.at, target, tap + x.tap);
            }
          }
          target++;
        }
      }
    }
  }
}

type Image = {shape: number[]; values: TypedArray};

/** The values of the input or output of a window, with the channels last. */
export function readImage({shape, values}: Image, {channelsFirst}: Window): TypedArray {
  return channelsFirst ? transposeEach(values, shape[1], sizeOf(shape.slice(2))) : values;
}

/** Stores values that have their channels last in the input or output of a window. */
export function writeImage(
  {shape, values}: Image,
  {channelsFirst}: Window,
  source: TypedArray | Float64Array,
): void {
  values.set(channelsFirst ? transposeEach(source, sizeOf(shape.slice(2)), shape[1]) : source);
}
