// Depthwise convolution, a row of the output at a time. Padding is never made: taps that fall on it are left out.
import {sizeOf} from '../../../core/shapes.js';
import type {Window} from '../../../contracts/geometry/window.js';
import {
  ceilQuotient,
  choose,
  greater,
  isKnown,
  isLess,
  lesser,
  minus,
  plus,
  quotient,
  times,
} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {multiplyAdd} from '../../../codegen/instructions.js';
import type {Dim} from '../../../codegen/ir.js';
import type {Cursor, Local, Pointer} from '../../../codegen/pointer.js';
import type {Target} from '../../../codegen/target.js';
import type {Address, Launcher, Operand, Routine, Seen} from '../launch.js';
import {channelClassOf, knowingClass} from './channels.js';
import {
  emitEpilogue,
  type EpilogueSite,
  type EpilogueSources,
  type EpilogueVariant,
  planEpilogue,
} from './epilogue.js';
import {computeImage, paddedImage, repeatChannels} from './image-layout.js';
import {evenPart} from './parts.js';
import {type Axis, layoutOf} from './window-layout.js';
import {targetForRuns} from './widths.js';

export type Depthwise = {
  x: Address;
  filter: Address;
  sources: EpilogueSources;
  channels: number;
  down: Axis;
  across: Axis;
};

export interface DepthwiseVariant {
  epilogue: EpilogueVariant;
  channelClass: number;
  /** The filter's width, stride and dilation, where its taps along a row are unrolled. */
  unrolled?: number[];
}

const WIDEST_UNROLLED = 7;

/** A row of the output, and the rows of the input and the filter that meet for it. */
interface Row {
  input: Pointer;
  filter: Pointer;
  taps: Dim;
  out: Pointer;
  siteAt(pixel: Dim, channel: Dim): EpilogueSite;
}

/** The first tap that falls on the input, its position there, and how many do. */
function tapsInside(
  fn: FunctionBuilder,
  {input, filter, stride, dilation, before}: Seen<Axis>,
  output: Dim,
): Dim[] {
  const origin = fn.let(minus(times(output, stride), before));
  const first = fn.let(ceilQuotient(greater(0, minus(0, origin)), dilation));
  const end = fn.let(lesser(filter, ceilQuotient(greater(0, minus(input, origin)), dilation)));
  return [first, fn.let(plus(origin, times(first, dilation))), fn.let(minus(end, first))];
}

/** Emits `pixels` neighbouring outputs for all channels. `accumulate` adds one row of taps to their sums. */
function emitPixels(
  fn: FunctionBuilder,
  {channels, down, across}: Seen<Depthwise>,
  row: Row,
  [pixel, column]: Dim[],
  pixels: number,
  accumulate: (sums: Local[], input: Cursor, weights: Cursor, lanes: Dim) => void,
): void {
  const start = fn.cursor(row.input.at(times(column, channels)));
  const outStart = fn.cursor(row.out.at(times(pixel, channels)));
  fn.vectors(channels, (channel, lanes) => {
    const site = row.siteAt(pixel, channel);
    const initial = site.initial(0, lanes);
    const sums = Array.from({length: pixels}, () => fn.variable(initial));
    const input = fn.cursor(start.at(channel));
    const weights = fn.cursor(row.filter.at(channel));
    fn.sweep(weights, row.taps, times(across.filter, channels), () => {
      accumulate(sums, input, weights, lanes);
      input.advance(times(down.dilation, across.input, channels));
    });
    const out = fn.cursor(outStart.at(channel));
    sums.forEach((sum, at) =>
      out.at(times(at, channels)).store(site.apply(sum, 0, times(at, channels), lanes), lanes),
    );
  });
}

/** One pixel, with a loop over the taps that fall on the input. */
function emitAnyPixel(fn: FunctionBuilder, args: Seen<Depthwise>, row: Row, pixel: Dim): void {
  const {channels, across} = args;
  const [firstTap, column, taps] = tapsInside(fn, across, pixel);
  emitPixels(fn, args, row, [pixel, column], 1, ([sum], inputRow, weightsRow, lanes) => {
    const input = fn.cursor(inputRow);
    const weights = fn.cursor(weightsRow.at(times(firstTap, channels)));
    fn.sweep(weights, taps, channels, () => {
      sum.set(multiplyAdd(input.load(lanes), weights.load(lanes), sum));
      input.advance(times(across.dilation, channels));
    });
  });
}

/** For each pixel of a tile, the column under each tap, counted from the tile's first. */
function tileColumns([filter, stride, dilation]: number[], pixels: number): number[][] {
  return Array.from({length: pixels}, (_, pixel) =>
    Array.from({length: filter}, (_, tap) => pixel * stride + tap * dilation),
  );
}

/** Wide filters load so many weights for a tile that a wide one pays, even though its sums then spill. */
function tilePixels({registers, hasFma}: Target, [filter]: number[], output: Dim): number {
  if (!isKnown(output)) return 4;
  const shareOfRegisters = filter > 3 ? 0.55 : hasFma ? 0.4 : 0.3;
  return evenPart(output, Math.floor(shareOfRegisters * registers), 1);
}

/** Some pixels with their taps unrolled, so that each input is loaded once. Only columns from `low` up to `high` exist. */
function emitTile(
  fn: FunctionBuilder,
  args: Seen<Depthwise>,
  row: Row,
  unrolled: number[],
  pixel: Dim,
  [pixels, low, high]: number[],
): void {
  const {channels, across} = args;
  const columns = tileColumns(unrolled, pixels);
  const present = [...new Set(columns.flat())]
    .filter((column) => column >= low && column < high)
    .sort((a, b) => a - b);
  emitPixels(
    fn,
    args,
    row,
    [pixel, plus(minus(times(pixel, unrolled[1]), across.before), low)],
    pixels,
    (sums, input, filter, lanes) => {
      const weights = columns[0].map((_, tap) => fn.let(filter.at(times(tap, channels)).load(lanes)));
      for (const column of present) {
        const value = fn.let(input.at(times(column - low, channels)).load(lanes));
        sums.forEach((sum, at) => {
          const tap = columns[at].indexOf(column);
          if (tap >= 0) sum.set(multiplyAdd(value, weights[tap], sum));
        });
      }
    },
  );
}

/** Emits the pixels of a row. With known sizes the tiles at its ends are cut to fit; otherwise single pixels do the ends. */
function emitTiles(fn: FunctionBuilder, args: Seen<Depthwise>, row: Row, unrolled: number[]): void {
  const {input, output, before} = args.across;
  const [filter, stride, dilation] = unrolled;
  const width = tilePixels(fn.target, unrolled, output);
  const spanOf = (pixels: number): number => (pixels - 1) * stride + (filter - 1) * dilation + 1;
  if (isKnown(input) && isKnown(output) && isKnown(before)) {
    const tileAt = (pixel: number): number[] => {
      const [pixels, origin] = [Math.min(width, output - pixel), pixel * stride - before];
      return [pixels, Math.max(0, -origin), Math.min(spanOf(pixels), input - origin)];
    };
    for (let first = 0, end = 0; first < output; first = end) {
      while (end < output && `${tileAt(end)}` === `${tileAt(first)}`) end += width;
      fn.range(first, end, width, (pixel) => emitTile(fn, args, row, unrolled, pixel, tileAt(first)));
    }
    return;
  }
  const pixel = fn.variable(0);
  const lastOrigin = fn.let(minus(input, spanOf(width)));
  fn.doWhile(
    () => {
      const origin = fn.let(minus(times(pixel, stride), before));
      const isCut = plus(isLess(origin, 0), isLess(lastOrigin, origin), isLess(output, plus(pixel, width)));
      const step = fn.let(choose(isCut, 1, width));
      fn.when(
        isCut,
        () => emitAnyPixel(fn, args, row, pixel),
        () => emitTile(fn, args, row, unrolled, pixel, [width, 0, Infinity]),
      );
      pixel.set(plus(pixel, step));
    },
    isLess(pixel, output),
  );
}

/** Gives a function that emits the output's row of that index, over all images, to a pointer. */
export function depthwiseRows(
  fn: FunctionBuilder,
  args: Seen<Depthwise>,
  {epilogue, unrolled}: DepthwiseVariant,
): (index: Dim, out: Pointer) => void {
  const {channels, down, across} = args;
  const siteAt = emitEpilogue(fn, args.sources, epilogue);
  return (index, out) => {
    const image = fn.let(quotient(index, down.output));
    const [firstTap, inputRow, taps] = tapsInside(fn, down, minus(index, times(image, down.output)));
    const row: Row = {
      input: fn.cursor(args.x.at(times(plus(times(image, down.input), inputRow), across.input, channels))),
      filter: fn.cursor(args.filter.at(times(firstTap, across.filter, channels))),
      taps,
      out: fn.cursor(out),
      siteAt: (pixel, channel) =>
        siteAt(channel, plus(times(plus(times(index, across.output), pixel), channels), channel)),
    };
    if (unrolled) emitTiles(fn, args, row, unrolled);
    else fn.repeat(across.output, (pixel) => emitAnyPixel(fn, args, row, pixel));
  };
}

const emitDepthwise: Routine<{depthwise: Depthwise; out: Address}, DepthwiseVariant> = (
  fn,
  {depthwise, out},
  variant,
) => {
  depthwise.channels = knowingClass(fn, depthwise.channels, variant.channelClass);
  const emitRow = depthwiseRows(fn, depthwise, variant);
  fn.tasks((index) => emitRow(index, out.at(times(index, depthwise.across.output, depthwise.channels))));
};

/** The arguments and variant of a depthwise convolution whose result, with channels last, is `out`. */
export function planDepthwise(
  launcher: Launcher,
  x: Operand,
  filter: Operand,
  window: Window,
  out: Operand,
): [Depthwise, DepthwiseVariant] {
  const [, down, across] = layoutOf(window).axes;
  const [sources, epilogue] = planEpilogue(out);
  const isUsual =
    across.filter <= WIDEST_UNROLLED &&
    (launcher.specializes || (across.stride <= 2 && across.dilation === 1));
  return [
    {
      x: repeatChannels(launcher, paddedImage(launcher, x, window.channelsFirst), filter.shape[3]),
      filter,
      sources,
      channels: window.outChannels,
      down,
      across,
    },
    {
      epilogue,
      channelClass: channelClassOf(window.outChannels, targetForRuns(launcher.target, window.outChannels)),
      unrolled: isUsual ? [across.filter, across.stride, across.dilation] : undefined,
    },
  ];
}

/** The time of a depthwise convolution, in a GEMM's multiply-adds. */
export function depthwiseCost({outShape, filter}: Window): number {
  return sizeOf(outShape) * (1.5 * sizeOf(filter) + 4);
}

/** A depthwise convolution, stored through `out.epilogue`. */
export function convolveDepthwise(
  launcher: Launcher,
  x: Operand,
  filter: Operand,
  window: Window,
  out: Operand,
): void {
  computeImage(launcher, out, window.channelsFirst, (result) => {
    const [depthwise, variant] = planDepthwise(launcher, x, filter, window, result);
    launcher.launch(
      emitDepthwise,
      variant,
      {depthwise, out: result},
      {
        target: targetForRuns(launcher.target, window.outChannels),
        tasks: window.batch * window.output[0],
        cost: depthwiseCost(window),
        specializesWhenHot: true,
      },
    );
  });
}
