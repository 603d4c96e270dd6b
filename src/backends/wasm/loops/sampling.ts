// Samples images at any coordinates. For each output row, one pass works out the addresses of the pixels to read,
// a vector of columns at a time, and a second reads them. A pixel outside the image has the address of the fill colour.
import {sizeOf} from '../../../core/shapes.js';
import {plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {bits, floats, ints, multiplyAdd} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import {laneNumbers} from '../../../codegen/lanes.js';
import {Pointer} from '../../../codegen/pointer.js';
import type {Address, Launcher, Operand, Seen, Work} from '../launch.js';
import {FEW_CHANNELS, forCommon} from './channels.js';
import {roundUp} from './parts.js';

export type Sampling = {
  x: Address;
  out: Address;
  inShape: number[];
  outShape: number[];
  fill: Address;
  pitch: number;
};

/** The image that an output row reads, and the `[y, x]` at which each of a vector of columns reads it. */
export interface RowPlan {
  image: Dim;
  locate(columns: Expr): Expr[];
}

export function toFloats(value: Dim): Expr {
  return floats.fromInts(ints.splat(value));
}

/** The lanes that lie from 0 to `last`, which NaN does not. */
export function isInside(fn: FunctionBuilder, place: Expr, last: Expr): Expr {
  return bits.and(floats.lessEqual(fn.floats(0), place), floats.lessEqual(place, last));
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
  const steps = [times(width, anyChannels), anyChannels].map((elements) =>
    fn.let(ints.splat(times(elements, x.encoding.bytes))),
  );
  const listRow = ({image, locate}: RowPlan): void => {
    const origin = fn.let(ints.splat(x.at(times(image, height, width, anyChannels)).address));
    fn.range(0, pitch, fn.lanes, (first) => {
      const columns = floats.fromInts(ints.add(ints.splat(first), laneNumbers(fn)));
      const places = locate(fn.let(columns)).map((place) => fn.let(place));
      const [rows, across] = places.map((place, axis) =>
        (isNearest ? [place] : [floats.floor(place), floats.ceil(place)]).map((side) => {
          const whole = fn.let(side);
          return {
            inside: fn.let(isInside(fn, whole, lasts[axis])),
            bytes: fn.let(ints.mul(ints.fromFloats(whole), steps[axis])),
          };
        }),
      );
      const corners = rows.flatMap((row) =>
        across.map((column) =>
          bits.select(
            ints.add(origin, ints.add(row.bytes, column.bytes)),
            ints.splat(fill.address),
            bits.and(row.inside, column.inside),
          ),
        ),
      );
      const fractions = places.map((place) => floats.sub(place, floats.floor(place)));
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
          bits.select(
            multiplyAdd(floats.sub(until, from), fraction, from),
            from,
            bits.and(floats.less(fn.floats(0), fraction), floats.notEqual(from, until)),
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
  const pitch = roundUp(width, launcher.target.lanes);
  const fill = launcher.table(new Float32Array(channels).map((_, channel) => fillOf(channel)));
  return [
    {x, out, inShape: x.shape, outShape: out.shape, fill, pitch},
    {tasks: count * height, cost: count * height * width * 40 + 8 * sizeOf(out.shape), workspace: 6 * pitch},
  ];
}
