// Samples images at any coordinates. For each output row, one pass works out the addresses of the pixels to read,
// four columns at a time, and a second reads them. A pixel outside the image has the address of the fill colour.
import {sizeOf} from '../../../core/shapes.js';
import {plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {type Dim, type Expr, f32x4, i32x4, multiplyAdd, v128} from '../../../codegen/instructions.js';
import {LANES, Pointer} from '../../../codegen/pointer.js';
import type {Address, Launcher, Operand, Seen, Work} from '../launch.js';
import {FEW_CHANNELS, forCommon} from './channels.js';

export type Sampling = {
  x: Address;
  out: Address;
  inShape: number[];
  outShape: number[];
  fill: Address;
  pitch: number;
};

/** The image that an output row reads, and the `[y, x]` at which each of four columns reads it. */
export interface RowPlan {
  image: Dim;
  locate(columns: Expr): Expr[];
}

export function toFloats(value: Dim): Expr {
  return f32x4.fromInts(i32x4.splat(value));
}

/** The lanes that lie from 0 to `last`, which NaN does not. */
export function isInside(fn: FunctionBuilder, place: Expr, last: Expr): Expr {
  return v128.and(f32x4.lessEqual(fn.floats(0), place), f32x4.lessEqual(place, last));
}

/** With `isNearest` the coordinates must be whole. The workspace holds a list, `pitch` long, for each corner and fraction. */
export function emitSampling(
  fn: FunctionBuilder,
  {x, out, inShape, outShape, fill, pitch}: Seen<Sampling>,
  isNearest: boolean,
  planRow: (index: Dim, row: Expr) => RowPlan,
): void {
  const [, height, width, anyChannels] = inShape;
  const lists = Array.from({length: isNearest ? 1 : 6}, (_, list) =>
    fn.cursor(fn.workspace.at(times(list, pitch))),
  );
  const lasts = [height, width].map((length) => fn.let(toFloats(plus(length, -1))));
  const steps = [times(4, width, anyChannels), times(4, anyChannels)].map((bytes) =>
    fn.let(i32x4.splat(bytes)),
  );
  const listRow = ({image, locate}: RowPlan): void => {
    const origin = fn.let(i32x4.splat(x.at(times(image, height, width, anyChannels)).address));
    fn.range(0, pitch, LANES, (first) => {
      const columns = f32x4.fromInts(i32x4.add(i32x4.splat(first), i32x4.constant([0, 1, 2, 3])));
      const places = locate(fn.let(columns)).map((place) => fn.let(place));
      const [rows, across] = places.map((place, axis) =>
        (isNearest ? [place] : [f32x4.floor(place), f32x4.ceil(place)]).map((side) => {
          const whole = fn.let(side);
          return {
            inside: fn.let(isInside(fn, whole, lasts[axis])),
            bytes: fn.let(i32x4.mul(i32x4.fromFloats(whole), steps[axis])),
          };
        }),
      );
      const corners = rows.flatMap((row) =>
        across.map((column) =>
          v128.select(
            i32x4.add(origin, i32x4.add(row.bytes, column.bytes)),
            i32x4.splat(fill.address),
            v128.and(row.inside, column.inside),
          ),
        ),
      );
      const fractions = places.map((place) => f32x4.sub(place, f32x4.floor(place)));
      lists.forEach((list, index) => list.at(first).store([...corners, ...fractions][index]));
    });
  };
  const readRow = (task: Dim, channels: Dim): void => {
    const to = fn.cursor(out.at(times(task, outShape[2], channels)));
    fn.repeat(outShape[2], (column) => {
      const corners = lists.slice(0, 4).map((list) => new Pointer(fn, fn.let(list.at(column).loadInt())));
      const [down, across] = lists.slice(4).map((list) => fn.let(list.at(column).loadSplat()));
      // The mask keeps infinities, and the fraction of a coordinate that is NaN, from making NaN.
      const blend = (from: Expr, until: Expr, fraction: Expr): Expr =>
        fn.let(
          v128.select(
            multiplyAdd(f32x4.sub(until, from), fraction, from),
            from,
            v128.and(f32x4.less(fn.floats(0), fraction), f32x4.notEqual(from, until)),
          ),
        );
      fn.vectors(channels, (channel, lanes) => {
        const [a, b, c, d] = corners.map((corner) => fn.let(corner.at(channel).load(lanes)));
        to.at(channel).store(isNearest ? a : blend(blend(a, b, across), blend(c, d, across), down), lanes);
      });
      to.advance(channels);
    });
  };
  fn.tasks((task) => {
    const [index, row] = fn.coordinates(task, outShape.slice(0, 2));
    listRow(planRow(index, fn.let(toFloats(row))));
    forCommon(fn, anyChannels, FEW_CHANNELS, (channels) => readRow(task, channels));
  });
}

export function planSampling(
  launcher: Launcher,
  x: Operand,
  out: Operand,
  fillOf: (channel: number) => number,
): [Sampling, Work] {
  const [count, height, width, channels] = out.shape;
  const pitch = LANES * Math.ceil(width / LANES);
  const fill = launcher.table(new Float32Array(channels).map((_, channel) => fillOf(channel)));
  return [
    {x, out, inShape: x.shape, outShape: out.shape, fill, pitch},
    {tasks: count * height, cost: count * height * width * 40 + 8 * sizeOf(out.shape), workspace: 6 * pitch},
  ];
}
