// A pool makes each output row in two passes. The first folds the window's input rows into one, which runs on
// whole vectors whatever the channels. The second folds that row's columns.
import {sizeOf} from '../../../core/shapes.js';
import type {Window} from '../../../kernels/geometry/window.js';
import {lowestValue} from '../../../kernels/pooling.js';
import {greater, isKnown, lesser, minus, plus, times} from '../code/dims.js';
import type {FunctionBuilder} from '../code/function-builder.js';
import {type Dim, type Expr, f32x4, i32x4, v128} from '../code/instructions.js';
import {LANES, type Pointer} from '../code/pointer.js';
import {type Address, launch, type Operand, type Routine, type Seen, table} from '../launch.js';
import {
  computeWithEpilogue,
  emitEpilogue,
  type EpilogueSite,
  type EpilogueSources,
  type EpilogueVariant,
  planEpilogue,
} from './epilogue.js';
import {FEW_CHANNELS, forBlocks, forCommon, type Layout, layoutOf} from './pixels.js';

type Kind = 'average' | 'float32' | 'int32' | 'bool';

type Pool = {
  x: Address;
  out: Address;
  layout: Layout;
  /** The pixels of the folded row, with its padding. */
  span: number;
  /** For an average, one over the number of columns that each window has inside the input. */
  shares?: Address;
  sources: EpilogueSources;
};

interface Fold {
  identity: Expr;
  combine(a: Expr, b: Expr): Expr;
}

const MAX_UNROLLED = 5;

function foldOf(fn: FunctionBuilder, kind: Kind): Fold {
  if (kind === 'average') return {identity: fn.floats(0), combine: f32x4.add};
  if (kind === 'float32') return {identity: fn.floats(-Infinity), combine: f32x4.max};
  return {identity: fn.ints(lowestValue(kind)), combine: i32x4.max};
}

/** Folds `planes` × `rows` input rows from `first` on into `to`. */
function foldRows(
  fn: FunctionBuilder,
  {channels, axes}: Seen<Layout>,
  fold: Fold,
  first: Pointer,
  [planes, rows]: Dim[],
  to: Pointer,
): void {
  const length = fn.let(times(axes[2].input, channels));
  forBlocks(fn, length, 4, (start, offsets, lanes) => {
    const results = offsets.map(() => fn.variable(fold.identity));
    fn.repeat(planes, (plane) => {
      const row = fn.cursor(first.at(plus(start, times(plane, axes[1].input, length))));
      fn.sweep(row, rows, length, () =>
        results.forEach((result, vector) =>
          result.set(fold.combine(result, row.at(offsets[vector]).load(lanes))),
        ),
      );
    });
    const here = fn.cursor(to.at(start));
    results.forEach((result, vector) => here.at(offsets[vector]).store(result, lanes));
  });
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
  const {output, stride: anyStride, filter: anyFilter} = layout.axes[2];
  const foldTaps = (from: Pointer, filter: Dim, step: Dim, load: (tap: Pointer) => Expr): Expr => {
    const tap = fn.cursor(from);
    const result = fn.variable(load(tap));
    const next = (index: Dim): void => result.set(fold.combine(result, load(tap.at(times(index, step)))));
    if (isKnown(filter) && filter <= MAX_UNROLLED) for (let index = 1; index < filter; index++) next(index);
    else fn.range(1, filter, 1, next);
    return result;
  };
  const byPixels = (filter: Dim, stride: Dim): void =>
    fn.vectors(output, (column, lanes) => {
      const load = (tap: Pointer): Expr =>
        stride === 2 ? v128.shuffle(tap.load(), tap.at(LANES).load(), [0, 2, 4, 6]) : tap.load(lanes, stride);
      const result = foldTaps(fn.workspace.at(times(column, stride)), filter, 1, load);
      const value = shares
        ? fn.let(f32x4.mul(result, f32x4.mul(rowShare, shares.at(column).load(lanes))))
        : result;
      out.at(column).store(site.apply(value, 0, column, lanes), lanes);
    });
  const byChannels = (filter: Dim, channels: Dim): void => {
    const [from, to] = [fn.cursor(fn.workspace), fn.cursor(out)];
    fn.repeat(output, (column) => {
      const share = shares && fn.let(f32x4.mul(rowShare, shares.at(column).loadSplat()));
      fn.vectors(channels, (channel, lanes) => {
        const result = foldTaps(from.at(channel), filter, channels, (tap) => tap.load());
        const value = share ? fn.let(f32x4.mul(result, share)) : result;
        to.at(channel).store(site.apply(value, channel, times(column, channels), lanes), lanes);
      });
      from.advance(times(anyStride, channels));
      to.advance(channels);
    });
  };
  forCommon(fn, anyFilter, [2, 3], (filter) =>
    forCommon(fn, layout.channels, FEW_CHANNELS, (channels) =>
      channels === 1
        ? forCommon(fn, anyStride, [1, 2], (stride) => byPixels(filter, stride))
        : byChannels(filter, channels),
    ),
  );
}

const emitPool: Routine<Pool, {kind: Kind; epilogue: EpilogueVariant}> = (fn, pool, {kind, epilogue}) => {
  const {x, out, layout, span} = pool;
  const {images, channels, axes} = layout;
  const [deep, down, across] = axes;
  const fold = foldOf(fn, kind);
  const siteAt = emitEpilogue(fn, pool.sources, epilogue);
  const clear = (from: Dim, to: Dim): void =>
    fn.range(times(from, channels), times(to, channels), LANES, (at) =>
      fn.workspace.at(at).store(fold.identity),
    );
  clear(0, across.before);
  clear(plus(across.before, across.input), span);
  fn.tasks((task) => {
    const [image, ...places] = fn.coordinates(task, [images, deep.output, down.output]);
    const [firsts, counts]: Dim[][] = [[], []];
    places.forEach((place, axis) => {
      const {stride, before, filter, input} = axes[axis];
      const origin = fn.let(minus(times(place, stride), before));
      firsts[axis] = fn.let(greater(origin, 0));
      counts[axis] = fn.let(greater(minus(lesser(plus(origin, filter), input), firsts[axis]), 0));
    });
    const row = plus(times(plus(times(image, deep.input), firsts[0]), down.input), firsts[1]);
    const first = fn.cursor(x.at(times(row, across.input, channels)));
    foldRows(fn, layout, fold, first, counts, fn.cursor(fn.workspace.at(times(across.before, channels))));
    const rowShare = fn.let(
      f32x4.div(fn.floats(1), f32x4.fromInts(i32x4.splat(greater(times(...counts), 1)))),
    );
    const start = fn.let(times(task, across.output, channels));
    foldColumns(fn, pool, fold, rowShare, fn.cursor(out.at(start)), siteAt(0, start));
  });
};

/** One over the number of taps that the window at `place` has inside the input, along one axis. */
export function shareOf({input, filter, stride, before}: Layout['axes'][number], place: number): number {
  const origin = place * stride - before;
  return 1 / Math.max(Math.min(origin + filter, input) - Math.max(origin, 0), 1);
}

export function pool(x: Operand, window: Window, type: 'average' | 'maximum', out: Operand): void {
  const layout = layoutOf(window);
  const [deep, down, across] = layout.axes;
  const span = across.before + across.input + window.padAfter[window.padAfter.length - 1];
  const shares =
    type === 'average'
      ? table(new Float32Array(across.output).map((_, place) => shareOf(across, place)))
      : undefined;
  const tasks = layout.images * deep.output * down.output;
  const work = {
    tasks,
    cost:
      2 * tasks * deep.filter * down.filter * span * layout.channels +
      2 * sizeOf(out.shape) * (across.filter + 1),
    workspace: span * layout.channels + 3 * LANES,
  };
  computeWithEpilogue(out, !window.channelsFirst, (result) => {
    const [sources, epilogue] = planEpilogue(result, false);
    launch(
      emitPool,
      {kind: type === 'average' ? type : (x.dtype as Kind), epilogue},
      {x, out: result, layout, span, shares, sources},
      work,
    );
  });
}
