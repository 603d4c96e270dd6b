// A resize samples an input row across once, however many output rows it serves.
import {sizeOf} from '../../../core/shapes.js';
import {linearTable, nearestTable, type ResizeOptions} from '../../../kernels/geometry/resampling.js';
import {isEqual, isKnown, minus, plus, times} from '../code/dims.js';
import type {FunctionBuilder} from '../code/function-builder.js';
import {type Dim, type Expr, f32x4, i32, multiplyAdd} from '../code/instructions.js';
import {LANES, type Pointer} from '../code/pointer.js';
import {type Address, launch, type Operand, type Routine, type Seen, table} from '../launch.js';
import {
  computeWithEpilogue,
  emitEpilogue,
  type EpilogueSources,
  type EpilogueVariant,
  planEpilogue,
} from './epilogue.js';
import {FEW_CHANNELS, forBlocks, forCommon} from './pixels.js';
import {emitRunCopy} from './strided-copy.js';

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
};

function blend(fn: FunctionBuilder, from: Expr, to: Expr, fraction: Expr): Expr {
  const start = fn.let(from);
  return multiplyAdd(f32x4.sub(to, start), fraction, start);
}

/** Samples one input row at each output column. */
function sampleAcross(
  fn: FunctionBuilder,
  {columns, outShape}: Seen<Resize>,
  row: Pointer,
  to: Pointer,
): void {
  const {lower, upper, fraction} = columns;
  const byPixels = (column: Dim, count: number): void => {
    const gather = (offsets: Pointer): Expr => {
      const places = fn.cursor(offsets.at(column));
      let vector = row.at(places.loadInt()).load(1);
      for (let lane = 1; lane < count; lane++)
        vector = row.at(places.at(lane).loadInt()).loadLane(vector, lane);
      return vector;
    };
    const left = gather(lower);
    to.at(column).store(
      upper && fraction ? blend(fn, left, gather(upper), fraction.at(column).load(count)) : left,
      count,
    );
  };
  const byChannels = (channels: Dim): void => {
    const pixel = fn.cursor(to);
    fn.repeat(outShape[2], (column) => {
      const [left, right] = [lower, upper].map(
        (offsets) => offsets && fn.cursor(row.at(offsets.at(column).loadInt())),
      ) as Pointer[];
      const weight = fraction && fn.let(fraction.at(column).loadSplat());
      forBlocks(fn, channels, 2, (channel, offsets, lanes) => {
        for (const offset of offsets) {
          const load = (side: Pointer): Expr => side.at(channel).at(offset).load(lanes);
          pixel
            .at(channel)
            .at(offset)
            .store(weight ? blend(fn, load(left), load(right), weight) : load(left), lanes);
        }
      });
      pixel.advance(channels);
    });
  };
  forCommon(fn, outShape[3], FEW_CHANNELS, (channels) => {
    if (channels !== 1) return byChannels(channels);
    fn.vectors(outShape[2], (first, lanes) =>
      isKnown(lanes)
        ? byPixels(first, lanes)
        : fn.repeat(lanes, (lane) => byPixels(fn.let(plus(first, lane)), 1)),
    );
  });
}

function inputRow(fn: FunctionBuilder, {x, inShape}: Seen<Resize>, row: Dim): Pointer {
  return fn.cursor(x.at(times(row, inShape[2], inShape[3])));
}

/** Makes an output row, which starts at an element of the output, from its upper and lower input rows. */
type RowMaker = (start: Dim, sources: Dim[], fraction?: Expr) => void;

/** Samples straight into the output, and copies a row that repeats the one before it. */
function directRows(fn: FunctionBuilder, resize: Seen<Resize>, length: Dim): RowMaker {
  const previous = fn.variable(-1);
  return (start, [source]) => {
    const to = fn.cursor(resize.out.at(start));
    fn.when(
      isEqual(source, previous),
      () => emitRunCopy(fn, fn.cursor(resize.out.at(minus(start, length))), to, length),
      () => sampleAcross(fn, resize, inputRow(fn, resize, source), to),
    );
    previous.set(source);
  };
}

/** Samples into the workspace, which holds the numbers of one even and one odd input row, and then those rows. */
function bufferedRows(
  fn: FunctionBuilder,
  resize: Seen<Resize>,
  length: Dim,
  epilogue: EpilogueVariant,
): RowMaker {
  const siteAt = emitEpilogue(fn, resize.sources, epilogue);
  const sampled = (source: Dim): Pointer =>
    fn.cursor(fn.workspace.at(plus(LANES, times(i32.and(source, 1), length))));
  // The row is one long run, unless the epilogue needs to know the channel.
  const [runs, run] = epilogue.spreads.includes('channel') ? resize.outShape.slice(2) : [1, length];
  fn.workspace.store(fn.ints(-1));
  return (start, sources, fraction) => {
    fn.range(sources[0], plus(sources[sources.length - 1], 1), 1, (source) => {
      const held = fn.cursor(fn.workspace.at(i32.and(source, 1)));
      fn.when(minus(held.loadInt(), source), () =>
        sampleAcross(fn, resize, inputRow(fn, resize, source), sampled(source)),
      );
      held.storeInt(source);
    });
    const [to, above, below] = [fn.cursor(resize.out.at(start)), ...sources.map(sampled)];
    const site = siteAt(0, start);
    fn.repeat(runs, (index) =>
      forBlocks(fn, run, epilogue.chain.steps.length > 0 ? 1 : 4, (first, offsets, lanes) => {
        for (const offset of offsets) {
          const here = (row: Pointer): Pointer => row.at(plus(times(index, run), first)).at(offset);
          const top = here(above).load(lanes);
          const value = fn.let(fraction ? blend(fn, top, here(below).load(lanes), fraction) : top);
          here(to).store(site.apply(value, plus(first, offset), times(index, run), lanes), lanes);
        }
      }),
    );
  };
}

const emitResize: Routine<Resize, EpilogueVariant> = (fn, resize, epilogue) => {
  const {inShape, outShape} = resize;
  const {lower, upper, fraction} = resize.rows;
  const length = fn.let(times(outShape[2], outShape[3]));
  const makeRow =
    upper || epilogue.chain.steps.length > 0
      ? bufferedRows(fn, resize, length, epilogue)
      : directRows(fn, resize, length);
  fn.tasks((task) => {
    const [image, row] = fn.coordinates(task, outShape.slice(0, 2));
    const sources = (upper ? [lower, upper] : [lower]).map((rows) =>
      fn.let(plus(times(image, inShape[1]), rows.at(row).loadInt())),
    );
    makeRow(fn.let(times(task, length)), sources, fraction && fn.let(fraction.at(row).loadSplat()));
  });
};

function resize(x: Operand, out: Operand, samplesAlong: (axis: number, unit: number) => Samples): void {
  const [batch, height, width, channels] = out.shape;
  const geometry = {
    inShape: x.shape,
    outShape: out.shape,
    rows: samplesAlong(1, 1),
    columns: samplesAlong(2, channels),
  };
  const work = {tasks: batch * height, cost: 8 * sizeOf(out.shape), workspace: LANES + 2 * width * channels};
  computeWithEpilogue(out, true, (result) => {
    const [sources, epilogue] = planEpilogue(result, false);
    launch(emitResize, epilogue, {x, out: result, sources, ...geometry}, work);
  });
}

function offsetTable(indices: Int32Array, unit: number): Address {
  for (let at = 0; at < indices.length; at++) indices[at] *= unit;
  return table(indices);
}

export function resizeNearest(x: Operand, options: ResizeOptions, out: Operand): void {
  resize(x, out, (axis, unit) => ({
    lower: offsetTable(nearestTable(x.shape[axis], out.shape[axis], options), unit),
  }));
}

export function resizeBilinear(x: Operand, options: ResizeOptions, out: Operand): void {
  resize(x, out, (axis, unit) => {
    const {lower, upper, fraction} = linearTable(x.shape[axis], out.shape[axis], options);
    return {lower: offsetTable(lower, unit), upper: offsetTable(upper, unit), fraction: table(fraction)};
  });
}
