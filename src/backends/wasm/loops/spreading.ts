// The transposes of averages, resizes and depthwise convolutions. In each, a pixel of `dx` is a weighted sum of
// the pixels of `dy` that read it, and those are found along each axis by itself.
import {sizeOf} from '../../../core/shapes.js';
import {plus, times} from '../../../codegen/dims.js';
import {floats, multiplyAdd} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import type {Address, Launcher, Operand, Routine} from '../launch.js';
import {FEW_CHANNELS, forCommon} from './channels.js';
import {isLongSum, sumInPieces} from './long-sums.js';
import {forBlocks} from './parts.js';
import type {Axis} from './window-layout.js';
import {targetForRuns} from './widths.js';

/** Along one axis, the `dy` at `output` flows to `input`: with a weight or, where there is a filter, through a tap. */
export interface Link {
  input: number;
  output: number;
  weight: number;
}

export interface LinkedAxis {
  input: number;
  output: number;
  filter?: number;
  links: Link[];
}

/** The links of input `i` are those from `starts[i]` up to `starts[i + 1]`. */
type AxisTable = {
  input: number;
  output: number;
  filter: number;
  starts: Address;
  outputs: Address;
  weights: Address;
};

type Spread = {
  dy: Address;
  filter?: Address;
  dx: Address;
  images: number;
  channels: number;
  multiplier: number;
  axes: AxisTable[];
};

/** Where the links of the axes so far lead: a pixel of `dy`, a tap, and the product of their weights. */
type Path = {pixel: Dim; tap: Dim; weight?: Expr};

const emitSpread: Routine<Spread, boolean> = (fn, {dy, filter, dx, images, axes, ...counts}, isLong) => {
  const last = axes.length - 1;
  const follow = (bounds: Dim[][], axis: number, path: Path, visit: (path: Path) => void): void => {
    if (axis > last) return visit(path);
    const {output, outputs, weights, filter: taps} = axes[axis];
    fn.range(bounds[axis][0], bounds[axis][1], 1, (link) => {
      const pixel = fn.let(plus(times(path.pixel, output), outputs.at(link).loadInt()));
      const weight = weights.at(link);
      const next = filter
        ? {pixel, tap: fn.let(plus(times(path.tap, taps), weight.loadInt()))}
        : {
            pixel,
            tap: 0,
            weight: fn.let(path.weight ? floats.mul(path.weight, weight.loadSplat()) : weight.loadSplat()),
          };
      follow(bounds, axis + 1, next, visit);
    });
  };
  const boundsOf = (place: Dim, axis: number): Dim[] =>
    [0, 1].map((end) => fn.let(axes[axis].starts.at(place).at(end).loadInt()));
  const emitRow = (row: Dim, image: Dim, rowBounds: Dim[][], channels: Dim, multiplier: Dim): void => {
    const to = fn.cursor(dx.at(times(row, axes[last].input, channels)));
    fn.repeat(axes[last].input, (column) => {
      const bounds = [...rowBounds, boundsOf(column, last)];
      forBlocks(fn, channels, 4, (channel, offsets, lanes) => {
        const sums = offsets.map(() => fn.variable(fn.floats(0)));
        const pieces = sumInPieces(fn, sums, isLong);
        follow(bounds, 0, {pixel: image, tap: 0}, ({pixel, tap, weight}) =>
          fn.repeat(multiplier, (copy) => {
            const offsetOf = (index: Dim): Dim =>
              plus(times(plus(times(index, channels), channel), multiplier), copy);
            const [flows, weights] = [
              fn.cursor(dy.at(offsetOf(pixel))),
              filter && fn.cursor(filter.at(offsetOf(tap))),
            ];
            sums.forEach((sum, vector) => {
              const load = (from: typeof flows): Expr =>
                from.at(times(offsets[vector], multiplier)).load(lanes, multiplier);
              sum.set(multiplyAdd(load(flows), weights ? load(weights) : (weight as Expr), sum));
            });
            pieces.added(1);
          }),
        );
        pieces.finish();
        sums.forEach((sum, vector) => to.at(channel).at(offsets[vector]).store(sum, lanes));
      });
      to.advance(channels);
    });
  };
  fn.tasks((row) => {
    const [image, ...places] = fn.coordinates(row, [images, ...axes.slice(0, -1).map(({input}) => input)]);
    const rowBounds = places.map(boundsOf);
    forCommon(fn, filter ? counts.multiplier : 1, [1], (multiplier) =>
      forCommon(fn, counts.channels, multiplier === 1 ? FEW_CHANNELS : [], (channels) =>
        emitRow(row, image, rowBounds, channels, multiplier),
      ),
    );
  });
};

function tableOf(launcher: Launcher, {input, output, filter, links}: LinkedAxis): AxisTable {
  const sorted = [...links].sort((a, b) => a.input - b.input);
  const starts = new Int32Array(input + 1);
  for (const link of links) starts[link.input + 1]++;
  for (let place = 0; place < input; place++) starts[place + 1] += starts[place];
  const weights = sorted.map(({weight}) => weight);
  return {
    input,
    output,
    filter: filter ?? 1,
    starts: launcher.table(starts),
    outputs: launcher.table(new Int32Array(sorted.map((link) => link.output))),
    weights: launcher.table(filter ? new Int32Array(weights) : new Float32Array(weights)),
  };
}

/** The links of a window's axis: one for each tap that lies inside the input. */
export function windowLinks(axis: Axis, weightOf: (output: number, tap: number) => number): Link[] {
  const links: Link[] = [];
  for (let output = 0; output < axis.output; output++) {
    for (let tap = 0; tap < axis.filter; tap++) {
      const input = output * axis.stride - axis.before + tap * axis.dilation;
      if (input >= 0 && input < axis.input) links.push({input, output, weight: weightOf(output, tap)});
    }
  }
  return links;
}

/** Spreads `dy` over `dx`, whose channels are last, through the taps of a depthwise filter if one is given. */
export function spread(
  launcher: Launcher,
  dy: Operand,
  axes: LinkedAxis[],
  channels: number,
  dx: Operand,
  filter?: Operand,
): void {
  const size = sizeOf(dx.shape);
  const images = size / channels / sizeOf(axes.map(({input}) => input));
  const multiplier = filter?.shape[3] ?? 1;
  launcher.launch(
    emitSpread,
    isLongSum(sizeOf(axes.map(({links, input}) => links.length / input))),
    {dy, filter, dx, images, channels, multiplier, axes: axes.map((axis) => tableOf(launcher, axis))},
    {
      target: targetForRuns(launcher.target, multiplier > 1 ? 1 : channels),
      tasks: size / channels / axes[axes.length - 1].input,
      cost: 4 * size + 4 * images * channels * multiplier * sizeOf(axes.map(({links}) => links.length)),
    },
  );
}
