// With few channels or much overlap, a pool makes each output row in two passes. The first folds the window's input
// rows into one, which runs on whole vectors whatever the channels, and the second folds that row's columns.
// Otherwise it folds each window where it lies.
import {sizeOf} from '../../../core/shapes.js';
import type {Window} from '../../../contracts/geometry/window.js';
import {lowestValue} from '../../../contracts/pooling.js';
import {
  choose,
  greater,
  isEqual,
  isKnown,
  isLess,
  lesser,
  minus,
  plus,
  times,
} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {floats, ints} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import {shuffle} from '../../../codegen/lanes.js';
import {type Encoding, FLOAT32, INT32, type Pointer} from '../../../codegen/pointer.js';
import type {Address, Launcher, Operand, Routine, Seen} from '../launch.js';
import {channelClassOf, forCommon, knowingClass} from './channels.js';
import {
  computeWithEpilogue,
  emitEpilogue,
  type EpilogueSite,
  type EpilogueSources,
  type EpilogueVariant,
  planEpilogue,
} from './epilogue.js';
import {isLongSum, sumInPieces} from './long-sums.js';
import {forBlocks} from './parts.js';
import {type Axis, type Layout, layoutOf} from './window-layout.js';

type Kind = 'average' | 'float32' | 'int32' | 'bool';

type Pool = {
  x: Address;
  out: Address;
  layout: Layout;
  /** The pixels of the folded row, with its padding, or 0 where windows are folded where they lie. */
  span: number;
  /** The first of the columns whose windows lie wholly inside the input, and their count. */
  interior: number[];
  /** For an average, one over the number of columns that each window has inside the input. */
  shares?: Address;
  sources: EpilogueSources;
};

interface Fold {
  encoding: Encoding;
  identity: Expr;
  combine(a: Expr, b: Expr): Expr;
  /** Set for a sum that needs pieces. */
  isLong?: boolean;
}

const MAX_UNROLLED = 9;

function foldOf(fn: FunctionBuilder, kind: Kind, isLong: boolean): Fold {
  if (kind === 'average') return {encoding: FLOAT32, identity: fn.floats(0), combine: floats.add, isLong};
  if (kind === 'float32') return {encoding: FLOAT32, identity: fn.floats(-Infinity), combine: floats.max};
  return {encoding: INT32, identity: fn.ints(lowestValue(kind)), combine: ints.max};
}

/** Where a window starts inside the input along one axis, and how many of its taps lie there. */
function clip(fn: FunctionBuilder, {stride, before, filter, input}: Seen<Axis>, place: Dim): [Dim, Dim] {
  const origin = fn.let(minus(times(place, stride), before));
  const first = fn.let(greater(origin, 0));
  return [first, fn.let(greater(minus(lesser(plus(origin, filter), input), first), 0))];
}

/** Folds a box of runs of `length` elements. Along each axis there are `counts` of them, `steps` apart. */
function foldBox(
  fn: FunctionBuilder,
  fold: Fold,
  first: Pointer,
  counts: Dim[],
  steps: Dim[],
  length: Dim,
  store: (result: Expr, at: Dim, lanes: Dim) => void,
): void {
  if (counts.every(isKnown) && sizeOf(counts) <= MAX_UNROLLED) {
    const runs = counts
      .reduce<Pointer[]>(
        (starts, count, axis) =>
          starts.flatMap((start) =>
            Array.from({length: count}, (_, tap) => start.at(times(tap, steps[axis]))),
          ),
        [first],
      )
      .map((run) => (steps.every(isKnown) ? run : fn.cursor(run)));
    return forBlocks(fn, length, runs.length > 4 ? 1 : 2, (start, offsets, lanes) => {
      for (const offset of offsets) {
        const result = runs.reduce(
          (folded, run) => fold.combine(folded, run.at(start).at(offset).load(lanes)),
          fold.identity,
        );
        store(fn.let(result), plus(start, offset), lanes);
      }
    });
  }
  forBlocks(fn, length, 4, (start, offsets, lanes) => {
    const results = offsets.map(() => fn.variable(fold.identity));
    const pieces = sumInPieces(fn, results, fold.isLong);
    const along = (axis: number, from: Pointer): void => {
      if (axis === counts.length) {
        results.forEach((result, vector) =>
          result.set(fold.combine(result, from.at(offsets[vector]).load(lanes))),
        );
        return pieces.added(1);
      }
      const run = fn.cursor(from);
      fn.sweep(run, counts[axis], steps[axis], () => along(axis + 1, run));
    };
    along(0, first.at(start));
    pieces.finish();
    results.forEach((result, vector) => store(result, plus(start, offsets[vector]), lanes));
  });
}

/** Emits the body with the counts of a box known, for one plane of 2 or 3 taps on each other axis, and unknown for the rest. */
function forSmallBoxes(fn: FunctionBuilder, counts: Dim[], filter: Dim, body: (counts: Dim[]) => void): void {
  const [planes, ...sides] = counts;
  const isSquare = times(isEqual(planes, 1), ...sides.map((side) => isEqual(side, filter)));
  const sizes = [2, 3].filter((size) => !isKnown(filter) || size === filter);
  forCommon(fn, fn.let(times(isSquare, filter)), sizes, (size) =>
    body(isKnown(size) && sizes.includes(size) ? [1, ...sides.map(() => size)] : counts),
  );
}

/** Folds the columns of the workspace into an output row. Its loads may run a few pixels past the row. */
function foldColumns(
  fn: FunctionBuilder,
  {layout, shares}: Seen<Pool>,
  fold: Fold,
  rowShare: Expr,
  out: Pointer,
  site: EpilogueSite,
): void {
  const {channels} = layout;
  const {output, stride: anyStride, filter: anyFilter} = layout.axes[2];
  const foldTaps = (from: Pointer, filter: Dim, step: Dim, load: (tap: Pointer) => Expr): Expr => {
    const tap = fn.cursor(from.as(fold.encoding));
    const result = fn.variable(load(tap));
    const pieces = sumInPieces(fn, [result], fold.isLong);
    const next = (index: Dim): void => {
      result.set(fold.combine(result, load(tap.at(times(index, step)))));
      pieces.added(1);
    };
    if (isKnown(filter) && filter <= MAX_UNROLLED) for (let index = 1; index < filter; index++) next(index);
    else fn.range(1, filter, 1, next);
    pieces.finish();
    return result;
  };
  const byPixels = (filter: Dim, stride: Dim): void =>
    fn.vectors(output, (column, lanes) => {
      const load = (tap: Pointer): Expr =>
        stride === 2
          ? shuffle(fn, tap.load(), tap.at(fn.lanes).load(), (lane) => 2 * lane)
          : tap.load(lanes, stride);
      const result = foldTaps(fn.workspace.at(times(column, stride)), filter, 1, load);
      const value = shares
        ? fn.let(floats.mul(result, floats.mul(rowShare, shares.at(column).load(lanes))))
        : result;
      out.at(column).store(site.apply(value, 0, column, lanes), lanes);
    });
  const byChannels = (filter: Dim): void => {
    const [from, to] = [fn.cursor(fn.workspace), fn.cursor(out)];
    fn.repeat(output, (column) => {
      const share = shares && fn.let(floats.mul(rowShare, shares.at(column).loadSplat()));
      fn.vectors(channels, (channel, lanes) => {
        const result = foldTaps(from.at(channel), filter, channels, (tap) => tap.load());
        const value = share ? fn.let(floats.mul(result, share)) : result;
        to.at(channel).store(site.apply(value, channel, times(column, channels), lanes), lanes);
      });
      from.advance(times(anyStride, channels));
      to.advance(channels);
    });
  };
  forCommon(fn, anyFilter, [2, 3], (filter) =>
    channels === 1
      ? forCommon(fn, anyStride, [1, 2], (stride) => byPixels(filter, stride))
      : byChannels(filter),
  );
}

interface PoolVariant {
  kind: Kind;
  epilogue: EpilogueVariant;
  channelClass: number;
  isInPlace: boolean;
  isLong: boolean;
}

const emitPool: Routine<Pool, PoolVariant> = (
  fn,
  pool,
  {kind, epilogue, channelClass, isInPlace, isLong},
) => {
  pool.layout.channels = knowingClass(fn, pool.layout.channels, channelClass);
  const {x, out, layout, span, shares} = pool;
  const {images, channels, axes} = layout;
  const [deep, down, across] = axes;
  const fold = foldOf(fn, kind, isLong);
  const siteAt = emitEpilogue(fn, pool.sources, epilogue);
  const rowStep = fn.let(times(across.input, channels));
  const steps = [fn.let(times(down.input, rowStep)), rowStep, channels];
  const clear = (from: Dim, to: Dim): void =>
    fn.range(times(from, channels), times(to, channels), fn.lanes, (at) =>
      fn.workspace.at(at).store(fold.identity),
    );
  if (!isInPlace) {
    clear(0, across.before);
    clear(plus(across.before, across.input), span);
  }
  fn.tasks((task) => {
    const [image, plane, row] = fn.coordinates(task, [images, deep.output, down.output]);
    const [[front, planes], [top, rows]] = [clip(fn, deep, plane), clip(fn, down, row)];
    const first = fn.cursor(
      x
        .as(fold.encoding)
        .at(plus(times(plus(times(image, deep.input), front), steps[0]), times(top, rowStep))),
    );
    const rowShare = fn.let(
      floats.div(fn.floats(1), floats.fromInts(ints.splat(greater(times(planes, rows), 1)))),
    );
    const start = fn.let(times(task, across.output, channels));
    const [to, site] = [fn.cursor(out.at(start)), siteAt(0, start)];
    const inTwoPasses = (): void => {
      const folded = fn.cursor(fn.workspace.at(times(across.before, channels)));
      forSmallBoxes(fn, [planes, rows], down.filter, (counts) =>
        foldBox(fn, fold, first, counts, steps, rowStep, (result, at, lanes) =>
          folded.at(at).store(result, lanes),
        ),
      );
      foldColumns(fn, pool, fold, rowShare, to, site);
    };
    const foldWindow = (column: Dim, left: Dim, counts: Dim[]): void => {
      const [corner, pixel] = [
        fn.cursor(first.at(times(left, channels))),
        fn.cursor(to.at(times(column, channels))),
      ];
      const share = shares && fn.let(floats.mul(rowShare, shares.at(column).loadSplat()));
      foldBox(fn, fold, corner, counts, steps, channels, (result, at, lanes) => {
        const value = share ? fn.let(floats.mul(result, share)) : result;
        pixel.at(at).store(site.apply(value, at, times(column, channels), lanes), lanes);
      });
    };
    const inPlace = (): void => {
      const [from, count] = pool.interior;
      forSmallBoxes(fn, [planes, rows, across.filter], down.filter, (counts) =>
        fn.range(from, plus(from, count), 1, (column) =>
          foldWindow(column, minus(times(column, across.stride), across.before), counts),
        ),
      );
      fn.repeat(minus(across.output, count), (index) => {
        const column = fn.let(choose(isLess(index, from), index, plus(index, count)));
        const [left, columns] = clip(fn, across, column);
        foldWindow(column, left, [planes, rows, columns]);
      });
    };
    fn.when(span, inTwoPasses, inPlace);
  });
};

/** One over the number of taps that the window at `place` has inside the input, along one axis. */
export function shareOf({input, filter, stride, before}: Axis, place: number): number {
  const origin = place * stride - before;
  return 1 / Math.max(Math.min(origin + filter, input) - Math.max(origin, 0), 1);
}

export function pool(
  launcher: Launcher,
  x: Operand,
  window: Window,
  type: 'average' | 'maximum',
  out: Operand,
): void {
  const layout = layoutOf(window);
  const [deep, down, across] = layout.axes;
  const isInPlace =
    layout.channels >= 4 * launcher.target.lanes &&
    (across.filter <= 3 || across.output * across.filter <= 2 * across.input);
  const span = isInPlace ? 0 : across.before + across.input + window.padAfter[window.padAfter.length - 1];
  const shares =
    type === 'average'
      ? launcher.table(new Float32Array(across.output).map((_, place) => shareOf(across, place)))
      : undefined;
  const from = Math.min(Math.ceil(across.before / across.stride), across.output);
  const end = Math.floor((across.before + across.input - across.filter) / across.stride) + 1;
  const interior = [from, Math.max(Math.min(end, across.output) - from, 0)];
  const tasks = layout.images * deep.output * down.output;
  const work = {
    tasks,
    cost:
      2 * tasks * deep.filter * down.filter * across.input * layout.channels +
      2 * sizeOf(out.shape) * (across.filter + 1),
    workspace: span * layout.channels + 3 * launcher.target.lanes,
  };
  computeWithEpilogue(launcher, out, !window.channelsFirst, (result) => {
    const [sources, epilogue] = planEpilogue(result, false);
    launcher.launch(
      emitPool,
      {
        kind: type === 'average' ? type : (x.dtype as Kind),
        epilogue,
        channelClass: channelClassOf(layout.channels, launcher.target),
        isInPlace,
        isLong: isLongSum(sizeOf(window.filter)),
      },
      {x, out: result, layout, span, interior, shares, sources},
      work,
    );
  });
}
