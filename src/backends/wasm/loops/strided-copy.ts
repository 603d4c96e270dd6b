import {sameShape, sizeOf} from '../../../core/shapes.js';
import {collapseAxes, type StridedView, wholeView} from '../../../contracts/geometry/strided-view.js';
import {isEqual, isLess, minus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import type {Dim} from '../../../codegen/ir.js';
import type {Cursor, Pointer} from '../../../codegen/pointer.js';
import {type Address, type Launcher, offsetBy, type Routine} from '../launch.js';
import {copyByTiles} from './transpose.js';
import {emitWalk, planWalk, type Walk} from './walk.js';
import {widest} from './widths.js';

/** From this many elements on, the engine's own copy makes up for the cost of calling it. Machine code has none. */
const LONG_RUN = 256;

/** A task of fewer elements than this spends longer on finding them than on copying them. */
const SMALL_TASK = 64;

/** Copies `count` consecutive elements, at least one, between places that do not overlap. */
export function emitRunCopy(fn: FunctionBuilder, from: Pointer, to: Pointer, count: Dim): void {
  const byVectors = (): void => {
    // The last vector overlaps the one before it, so that no lanes are left over.
    const last = fn.let(minus(count, fn.lanes));
    fn.range(0, last, fn.lanes, (first) => to.at(first).store(from.at(first).load()));
    to.at(last).store(from.at(last).load());
  };
  fn.when(
    isLess(count, fn.lanes),
    () => to.store(from.load(count), count),
    () => fn.when(fn.target.load ? 1 : isLess(count, LONG_RUN), byVectors, () => from.copyTo(to, count)),
  );
}

function emitSteppedCopy(
  fn: FunctionBuilder,
  [from, to]: Cursor[],
  count: Dim,
  fromStep: Dim,
  toStep: Dim,
): void {
  const repeated = fromStep === 0 ? fn.let(from.loadSplat()) : undefined;
  fn.vectors(count, (_, lanes) => {
    to.store(repeated ?? from.load(lanes, fromStep), lanes, toStep);
    from.advance(times(fn.lanes, fromStep));
    to.advance(times(fn.lanes, toStep));
  });
}

type CopyArguments = {ends: Address[]; walk: Walk; steps: number[]};

// The steps are told apart at run time, so that one function serves all; a compiled program keeps one branch.
const emitCopy: Routine<CopyArguments> = (fn, {ends, walk, steps}) => {
  const [fromStep, toStep] = steps;
  emitWalk(fn, walk, ends, steps, (cursors, count) => {
    const stepping = (from: Dim, to: Dim) => (): void => emitSteppedCopy(fn, cursors, count, from, to);
    const intoRun = (): void =>
      fn.when(
        isEqual(fromStep, 1),
        () => emitRunCopy(fn, cursors[0], cursors[1], count),
        () => fn.when(fromStep, stepping(fromStep, 1), stepping(0, 1)),
      );
    fn.when(isEqual(toStep, 1), intoRun, stepping(fromStep, toStep));
  });
};

/** Copies the elements of a view of `x` to a view of `out` of the same shape, by default all of it in order. */
export function stridedCopy(
  launcher: Launcher,
  x: Address,
  from: StridedView,
  out: Address,
  to = wholeView(from.shape),
): void {
  const size = sizeOf(from.shape);
  if (size === 0) return;
  const ends = [offsetBy(x, from.offset), offsetBy(out, to.offset)];
  const {shape, strides} = collapseAxes(from.shape, [from.strides, to.strides]);
  // The compiler may have put a part in its place in the whole already.
  if (x.place === out.place && ends[0].offset === ends[1].offset && sameShape(strides[0], strides[1])) return;
  const last = shape.length - 1;
  const contiguous = strides[0].lastIndexOf(1);
  // Lanes that lie apart move one by one, and gain nothing from a wide vector.
  const run =
    strides[1][last] !== 1
      ? 1
      : Math.min(shape[last], strides[0][last] === 0 ? Infinity : (shape[contiguous] ?? 1));
  const target = widest(launcher.target, (lanes) => lanes <= run);
  const {lanes} = target;
  const moveAxis = (axis: number, place: number): void => {
    for (const list of [shape, ...strides]) list.splice(place, 0, list.splice(axis, 1)[0]);
  };

  if (
    contiguous >= 0 &&
    contiguous < last &&
    strides[1][last] === 1 &&
    Math.min(shape[contiguous], shape[last]) >= lanes
  ) {
    moveAxis(contiguous, last - 1);
    return copyByTiles(launcher, target, ends, shape, strides);
  }
  // The order of a copy is free, so a long axis stands in for short ones.
  const long = shape.map((length) => length >= 2 * lanes).lastIndexOf(true);
  if (shape[last] < lanes && long >= 0) moveAxis(long, last);
  if (last > 1 && shape[last - 1] * shape[last] < SMALL_TASK) {
    const outer = shape.slice(0, last);
    moveAxis(outer.lastIndexOf(Math.max(...outer)), last - 1);
  }
  const {walk, steps, tasks} = planWalk(shape, strides);
  launcher.launch(emitCopy, undefined, {ends, walk, steps}, {target, tasks, cost: 4 * size});
}
