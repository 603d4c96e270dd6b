import {sizeOf} from '../../../core/shapes.js';
import {linearTable, nearestTable, type ResizeOptions} from '../../../contracts/geometry/resampling.js';
import {choose, isEqual, isKnown, isLess, minus, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {floats, i32, multiplyAdd} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import type {Pointer} from '../../../codegen/pointer.js';
import type {Address, Launcher, Operand, Routine, Seen} from '../launch.js';
import {channelClassOf, knowingClass} from './channels.js';
import {
  computeWithEpilogue,
  emitEpilogue,
  type EpilogueSite,
  type EpilogueSources,
  type EpilogueVariant,
  planEpilogue,
} from './epilogue.js';
import {forBlocks} from './parts.js';
import {emitRunCopy} from './strided-copy.js';
import {targetForRuns} from './widths.js';

/** A table along one axis. A nearest resize has only `lower`. Columns are counted in elements. */
type Samples = {lower: Address; upper?: Address; fraction?: Address};

type Resize = {
  x: Address;
  out: Address;
  inShape: number[];
  outShape: number[];
  rows: Samples;
  columns: Samples;
  sources: EpilogueSources;
  /** 1 if each input row is sampled across once, for all the output rows that it serves. */
  reusesRows: number;
  /** 1 if two input rows are blended into one before it is sampled across. */
  blendsFirst: number;
};

/** The one or two rows that an output row reads, its place between them, and whether memory goes on after them. */
type Rows = {rows: Pointer[]; fraction?: Expr; hasRoom: Dim};

/** The longest sampled row of which two fit the first cache. */
const MAX_ROW = 3072;

/** The first value, or the place between it and the second. */
function blend(fn: FunctionBuilder, [from, to]: Expr[], fraction?: Expr): Expr {
  const start = fn.let(from);
  return to && fraction ? fn.let(multiplyAdd(floats.sub(to, start), fraction, start)) : start;
}

/** Samples input rows at each output column. */
function sampleRow(
  fn: FunctionBuilder,
  {columns, outShape}: Seen<Resize>,
  {rows, fraction: down, hasRoom}: Rows,
  to: Pointer,
  site?: EpilogueSite,
): void {
  const sides = columns.upper ? [columns.lower, columns.upper] : [columns.lower];
  const mix = (corners: Expr[][], across?: Expr): Expr =>
    blend(
      fn,
      corners.map((pair) => blend(fn, pair, across)),
      down,
    );
  const byPixels = (column: Dim, count: number): void => {
    const offsets = sides.map((side) =>
      Array.from({length: count}, (_, lane) => fn.let(side.at(column).at(lane).loadInt())),
    );
    const gather = (row: Pointer, [first, ...others]: Expr[]): Expr =>
      others.reduce(
        (vector, offset, lane) => row.at(offset).loadLane(vector, lane + 1),
        row.at(first).load(1),
      );
    const across = columns.fraction && fn.let(columns.fraction.at(column).load(count));
    const value = mix(
      rows.map((row) => offsets.map((side) => gather(row, side))),
      across,
    );
    to.at(column).store(site?.apply(value, 0, column, count) ?? value, count);
  };
  const byChannels = (column: Dim, spills: boolean): void => {
    const offsets = sides.map((side) => fn.let(side.at(column).loadInt()));
    const corners = rows.map((row) => offsets.map((offset) => fn.cursor(row.at(offset))));
    const across = columns.fraction && fn.let(columns.fraction.at(column).loadSplat());
    const pixel = fn.cursor(to.at(times(column, channels)));
    forBlocks(fn, channels, 2, (channel, steps, lanes) => {
      for (const step of steps) {
        const width = spills ? fn.lanes : lanes;
        const value = mix(
          corners.map((pair) => pair.map((corner) => corner.at(channel).at(step).load(width))),
          across,
        );
        pixel
          .at(channel)
          .at(step)
          .store(site?.apply(value, plus(channel, step), times(column, channels), lanes) ?? value, width);
      }
    });
  };
  const channels = outShape[3];
  if (channels === 1) {
    return fn.vectors(outShape[2], (first, lanes) =>
      isKnown(lanes)
        ? byPixels(first, lanes)
        : fn.repeat(lanes, (lane) => byPixels(fn.let(plus(first, lane)), 1)),
    );
  }
  // Channels that are one short of a vector move fastest as a whole one, wherever another pixel follows both the
  // one read and the one written.
  const spilling = channels === fn.lanes - 1 ? fn.let(choose(hasRoom, minus(outShape[2], 1), 0)) : 0;
  fn.repeat(spilling, (column) => byChannels(column, true));
  fn.range(spilling, outShape[2], 1, (column) => byChannels(column, false));
}

/** Input rows by their numbers, counted over all images. */
function inputRows(fn: FunctionBuilder, {x, inShape}: Seen<Resize>, numbers: Dim[], fraction?: Expr): Rows {
  return {
    rows: numbers.map((number) => fn.cursor(x.at(times(number, inShape[2], inShape[3])))),
    fraction,
    hasRoom: isLess(plus(numbers[numbers.length - 1], 1), times(inShape[0], inShape[1])),
  };
}

/** Samples input rows across unless the workspace has them. It holds the numbers of an even and an odd row, and then their samples. */
function sampledRows(fn: FunctionBuilder, resize: Seen<Resize>, numbers: Dim[], length: Dim): Pointer[] {
  const sampled = (number: Dim): Pointer =>
    fn.cursor(fn.workspace.at(plus(fn.lanes, times(i32.and(number, 1), length))));
  fn.range(numbers[0], plus(numbers[1], 1), 1, (number) => {
    const held = fn.cursor(fn.workspace.at(i32.and(number, 1)));
    fn.when(minus(held.loadInt(), number), () =>
      sampleRow(fn, resize, inputRows(fn, resize, [number]), sampled(number)),
    );
    held.storeInt(number);
  });
  return numbers.map(sampled);
}

function blendRows(fn: FunctionBuilder, rows: Pointer[], fraction: Expr, length: Dim, to: Pointer): void {
  forBlocks(fn, length, 4, (first, steps, lanes) => {
    for (const step of steps) {
      const here = (row: Pointer): Pointer => row.at(first).at(step);
      const pair = rows.map((row) => here(row).load(lanes));
      here(to).store(blend(fn, pair, fraction), lanes);
    }
  });
}

const emitResize: Routine<Resize, {epilogue: EpilogueVariant; channelClass: number}> = (
  fn,
  resize,
  {epilogue, channelClass},
) => {
  const {out, inShape, outShape, reusesRows, blendsFirst} = resize;
  outShape[3] = knowingClass(fn, outShape[3], channelClass);
  const {lower, upper, fraction} = resize.rows;
  const length = fn.let(times(outShape[2], outShape[3]));
  const siteAt = emitEpilogue(fn, resize.sources, epilogue);
  const previous = fn.variable(-1);
  fn.workspace.store(fn.ints(-1));
  fn.tasks((task) => {
    const [image, row] = fn.coordinates(task, outShape.slice(0, 2));
    const numbers = (upper ? [lower, upper] : [lower]).map((side) =>
      fn.let(plus(times(image, inShape[1]), side.at(row).loadInt())),
    );
    const start = fn.let(times(task, length));
    const [to, down] = [fn.cursor(out.at(start)), fraction && fn.let(fraction.at(row).loadSplat())];
    const sample = (rows: Rows): void => sampleRow(fn, resize, rows, to, siteAt(0, start));
    const directly = (): void => sample(inputRows(fn, resize, numbers, down));
    if (down) {
      const acrossThenDown = (): void =>
        blendRows(fn, sampledRows(fn, resize, numbers, length), down, length, to);
      const downThenAcross = (): void => {
        blendRows(
          fn,
          inputRows(fn, resize, numbers).rows,
          down,
          times(inShape[2], outShape[3]),
          fn.workspace,
        );
        sample({rows: [fn.workspace], hasRoom: 0});
      };
      fn.when(reusesRows, acrossThenDown, () => fn.when(blendsFirst, downThenAcross, directly));
    } else {
      const repeat = (): void => emitRunCopy(fn, fn.cursor(out.at(minus(start, length))), to, length);
      fn.when(times(reusesRows, isEqual(numbers[0], previous)), repeat, directly);
    }
    previous.set(numbers[0]);
  });
};

function samplesOf(
  launcher: Launcher,
  isLinear: boolean,
  input: number,
  output: number,
  unit: number,
  options: ResizeOptions,
): Samples {
  const offsets = (indices: Int32Array): Address => launcher.table(indices.map((index) => index * unit));
  if (!isLinear) return {lower: offsets(nearestTable(input, output, options))};
  const {lower, upper, fraction} = linearTable(input, output, options);
  return {lower: offsets(lower), upper: offsets(upper), fraction: launcher.table(fraction)};
}

export function resize(
  launcher: Launcher,
  x: Operand,
  method: 'bilinear' | 'nearest',
  options: ResizeOptions,
  out: Operand,
): void {
  const [batch, height, width, channels] = out.shape;
  const target = targetForRuns(launcher.target, channels);
  const isLinear = method === 'bilinear';
  const rows = samplesOf(launcher, isLinear, x.shape[1], height, 1, options);
  const columns = samplesOf(launcher, isLinear, x.shape[2], width, channels, options);
  computeWithEpilogue(launcher, out, true, (result) => {
    const [sources, epilogue] = planEpilogue(result, false);
    const reuses =
      !result.epilogue?.steps.length && (!isLinear || (height >= x.shape[1] && width * channels <= MAX_ROW));
    launcher.launch(
      emitResize,
      {epilogue, channelClass: channelClassOf(channels, target)},
      {
        x,
        out: result,
        inShape: x.shape,
        outShape: out.shape,
        rows,
        columns,
        sources,
        reusesRows: Number(reuses),
        blendsFirst: Number(isLinear && width > x.shape[2]),
      },
      {
        target,
        tasks: batch * height,
        cost: 8 * sizeOf(out.shape),
        workspace: target.lanes + (isLinear ? 2 * width * channels : 0),
      },
    );
  });
}
