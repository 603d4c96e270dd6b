// One shader serves elementwise chains, strided copies and padding: each is a chain over views of tensors.
import {type Chain, withHead} from '../../../compiler/fusion.js';
import {sizeOf, stridesOf} from '../../../core/shapes.js';
import {add, bitAnd, equal, type Expression, mul, select} from '../../../formulas/expression.js';
import {broadcastView} from '../../../contracts/geometry/copy-views.js';
import {collapseAxes, type StridedView, transposedView} from '../../../contracts/geometry/strided-view.js';
import type {Seen} from '../code/arguments.js';
import type {ShaderBuilder} from '../code/builder.js';
import {BoundChain, tensorsOf} from '../code/chain.js';
import {all, isWithin, lane, vector} from '../code/nodes.js';
import {perVector} from '../dispatch.js';
import {bitsOf, type Operand, reshaped, temporary, vectorsIn} from '../operand.js';

/** Fewer axes are filled up to this many, so that one shader serves them all. */
const MIN_RANK = 4;

/** The part of the output that a chain gives: `[low, high]` on each axis. The rest is `outside`. */
interface Bounds {
  ranges: number[][];
  outside: number;
}

/** With `isAligned` the four lanes are one run in each tensor, or one element of it. Otherwise each has its own place. */
type Walk = {isAligned: boolean; lengths: number[]; ranges: number[][]; outside: number; chain: BoundChain};

function walk(
  fn: ShaderBuilder,
  at: Expression,
  {isAligned, lengths, ranges, outside, chain}: Seen<Walk>,
): Expression {
  const place = fn.coordinates(isAligned ? at : add(at, vector([0, 1, 2, 3])), lengths);
  const result = chain((x, [offset, ...strides]) => {
    const index = fn.let(place.reduce((sum, step, axis) => add(sum, mul(step, strides[axis])), offset));
    if (!isAligned) return x.element(index);
    const run = fn.let(x.load(index));
    return select(equal(strides[lengths.length], 0), lane(run, bitAnd(index, 3)), run);
  });
  return select(all(ranges.map(([low, end], axis) => isWithin(place[axis], low, end))), result, outside);
}

/** Fills `out` with a chain's result. */
export function computeChain(chain: Chain<Operand>, out: Operand, bounds?: Bounds): void {
  if (out.block.size === 0) return;
  const views = tensorsOf(chain).map(({view, shape}) => view ?? broadcastView(shape, out.shape));
  const bounded = (bounds?.ranges ?? []).flatMap(([low, high], axis) =>
    high - low < out.shape[axis] ? [{axis, low, high}] : [],
  );
  // A set of strides that steps along one axis alone keeps it from being merged, and tells which it has become.
  const markers = bounded.map(({axis}) => out.shape.map((_, other) => Number(other === axis)));
  const collapsed = collapseAxes(out.shape, [...views.map(({strides}) => strides), ...markers]);
  const rank = Math.max(MIN_RANK, collapsed.shape.length);
  const widened = (list: number[], filler: number): number[] => [
    ...new Array<number>(rank - list.length).fill(filler),
    ...list,
  ];
  const shape = widened(collapsed.shape, 1);
  const strides = collapsed.strides.map((set) => widened(set, 0));
  const ranges = shape.map((length) => [0, length]);
  bounded.forEach(({low, high}, index) => (ranges[strides[views.length + index].indexOf(1)] = [low, high]));

  const last = rank - 1;
  const isWhole = (count: number): boolean => count % 4 === 0;
  const isRun = ({offset}: StridedView, slot: number): boolean =>
    strides[slot][last] === 0 ||
    (strides[slot][last] === 1 && [offset, ...strides[slot].slice(0, last)].every(isWhole));
  const isFlat = collapsed.shape.length === 1 && bounded.length === 0;
  const isAligned = (isFlat || [shape[last], ...ranges[last]].every(isWhole)) && views.every(isRun);

  const bound = new BoundChain(chain, false, (_, slot) => [views[slot].offset, ...strides[slot]]);
  const outside = bitsOf(bounds?.outside ?? 0, out.dtype);
  perVector(out, {name: 'walk'}, {isAligned, lengths: shape.slice(1), ranges, outside, chain: bound}, walk);
}

/** Fills `out` with the elements of a view of `x`, in order. */
export function stridedCopy(x: Operand, view: StridedView, out: Operand): void {
  computeChain(withHead({...x, view}), reshaped(out, view.shape));
}

/** The elements of a view, as a tensor. That is `x` itself where the view has them all in order. */
export function gathered(x: Operand, view: StridedView): Operand {
  const {strides} = collapseAxes(view.shape, [view.strides]);
  if (`${strides[0]}` === '1' && view.offset === 0 && sizeOf(view.shape) === x.block.size)
    return reshaped(x, view.shape);
  const out = temporary(view.shape, x.dtype);
  stridedCopy(x, view, out);
  return out;
}

export function transposed(x: Operand, perm: number[]): Operand {
  return gathered(x, transposedView(x.shape, perm));
}

/** Fills `out` with `x`, which starts at `before` on each axis, and elsewhere with `outside`. */
export function pad(x: Operand, before: number[], outside: number, out: Operand): void {
  if (x.block.size === 0) return computeChain(withHead({...out, block: {...out.block, fill: outside}}), out);
  const strides = stridesOf(x.shape);
  const offset = before.reduce((sum, count, axis) => sum - count * strides[axis], 0);
  const ranges = before.map((low, axis) => [low, low + x.shape[axis]]);
  computeChain(withHead({...x, view: {shape: out.shape, offset, strides}}), out, {ranges, outside});
}

/** `x` with zeros after it, up to that shape. */
export function padded(x: Operand, shape: number[]): Operand {
  if (sizeOf(shape) === x.block.size) return reshaped(x, shape);
  const out = temporary(shape, x.dtype);
  pad(x, new Array<number>(shape.length).fill(0), 0, out);
  return out;
}

/** `x` with zeros after it on its last `axes` axes, so that their lengths are multiples of 4. */
export function aligned(x: Operand, axes = 1): Operand {
  return padded(x, [
    ...x.shape.slice(0, -axes),
    ...x.shape.slice(-axes).map((length) => 4 * vectorsIn(length)),
  ]);
}
