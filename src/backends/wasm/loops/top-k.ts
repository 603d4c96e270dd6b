// A heap holds the best k so far with the worst on top. Most elements lose to that one, a group at a time.
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {choose, isEqual, isLess, minus, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {bits, familyOf, i32, masks} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import {FLOAT32, INT32, type Pointer} from '../../../codegen/pointer.js';
import type {Address, Launcher, Operand, Routine} from '../launch.js';
import {partSize} from './parts.js';
import {planRows, type RowBlocks} from './rows.js';

/** The elements that are compared at once: whole vectors, and no more than the bits of an int32. */
const GROUP = 16;

const GREATEST_KEY = 2 ** 31 - 1;

/** An element: an int32 that sorts as its value does, and its index. */
interface Entry {
  key: Dim;
  index: Dim;
}

/** Both zeros get one key, and every NaN the greatest. */
function floatKey(fn: FunctionBuilder, element: Pointer): Expr {
  const word = fn.let(element.loadInt());
  const magnitude = fn.let(i32.and(word, GREATEST_KEY));
  const infinity = 0x7f800000;
  return fn.let(
    choose(
      isLess(infinity, magnitude),
      GREATEST_KEY,
      choose(isLess(word, 0), minus(0, magnitude), magnitude),
    ),
  ) as Expr;
}

function isWorse(a: Entry, b: Entry): Expr {
  return i32.or(isLess(a.key, b.key), i32.and(isEqual(a.key, b.key), isLess(b.index, a.index)));
}

/** The heap lies in the workspace, as pairs. */
function read(fn: FunctionBuilder, place: Dim): Entry {
  const pair = fn.cursor(fn.workspace.at(times(place, 2)));
  return {key: fn.let(pair.loadInt()), index: fn.let(pair.at(1).loadInt())};
}

function write(fn: FunctionBuilder, place: Dim, {key, index}: Entry): void {
  const pair = fn.cursor(fn.workspace.at(times(place, 2)));
  pair.storeInt(key);
  pair.at(1).storeInt(index);
}

/** Puts an entry at `start` in a heap of `size`, and lets it sink below those that are worse. */
function sink(fn: FunctionBuilder, entry: Entry, start: Dim, size: Dim): void {
  const place = fn.variable(start);
  const child = fn.variable(plus(times(start, 2), 1));
  fn.when(isLess(child, size), () =>
    fn.doWhile(
      () => {
        const sibling = fn.let(plus(child, isLess(plus(child, 1), size)));
        child.set(plus(child, isWorse(read(fn, sibling), read(fn, child))));
        const below = read(fn, child);
        fn.when(
          isWorse(below, entry),
          () => {
            write(fn, place, below);
            place.set(child);
            child.set(plus(times(child, 2), 1));
          },
          () => child.set(size),
        );
      },
      isLess(child, size),
    ),
  );
  write(fn, place, entry);
}

function selectRow(fn: FunctionBuilder, row: Pointer, length: Dim, k: Dim): void {
  const entryAt = (index: Dim): Entry => ({
    key: row.encoding === FLOAT32 ? floatKey(fn, row.at(index)) : fn.let(row.at(index).loadInt()),
    index,
  });
  const worstValue = (): Expr => row.at(fn.workspace.at(1).loadInt()).loadSplat();
  fn.repeat(k, (step) => {
    const place = fn.let(minus(minus(k, 1), step));
    sink(fn, entryAt(place), place, k);
  });
  const threshold = fn.variable(worstValue());
  const offer = (index: Dim): void => {
    const entry = entryAt(fn.let(index));
    fn.when(isLess(fn.workspace.loadInt(), entry.key), () => {
      sink(fn, entry, 0, k);
      threshold.set(worstValue());
    });
  };
  fn.groups(minus(length, k), GROUP, (offset, size) => {
    const first = fn.let(plus(k, offset));
    if (size !== GROUP) return fn.repeat(size, (step) => offer(plus(first, step)));
    const losers = Array.from({length: GROUP / fn.lanes}, (_, index) =>
      fn.let(
        familyOf(threshold).lessEqual(
          row
            .at(first)
            .at(index * fn.lanes)
            .load(),
          threshold,
        ),
      ),
    );
    fn.when(masks.any(bits.not(losers.reduce((a, b) => bits.and(a, b)))), () => {
      const candidates = fn.variable(
        minus(
          2 ** size - 1,
          plus(...losers.map((mask, index) => times(masks.toBits(mask), 2 ** (index * fn.lanes)))),
        ),
      );
      fn.doWhile(() => {
        offer(plus(first, i32.trailingZeros(candidates)));
        candidates.set(i32.and(candidates, minus(candidates, 1)));
      }, candidates);
    });
  });
}

type TopArguments = {x: Address; values: Address; indices: Address; blocks: RowBlocks; k: number};

const emitTopK: Routine<TopArguments, boolean> = (
  fn,
  {x, values, indices, blocks: {rows, length, rowsPerTask}, k},
  isFloat,
) =>
  fn.tasks((task) => {
    const first = fn.let(times(task, rowsPerTask));
    fn.range(first, plus(first, partSize(fn, rows, first, rowsPerTask)), 1, (lane) => {
      const row = fn.cursor(x.as(isFloat ? FLOAT32 : INT32).at(times(lane, length)));
      selectRow(fn, row, length, k);
      fn.repeat(k, (step) => {
        const place = fn.let(minus(minus(k, 1), step));
        const {index} = read(fn, 0);
        const at = fn.let(plus(times(lane, k), place));
        indices.at(at).storeInt(index);
        values.at(at).storeInt(row.at(index).loadInt());
        sink(fn, read(fn, place), 0, place);
      });
    });
  });

export function topK(launcher: Launcher, x: Operand, k: number, values: Operand, indices: Operand): void {
  const {outer, length} = lanesAlong(x.shape, -1);
  const {blocks, tasks, target} = planRows(launcher, outer, length);
  launcher.launch(
    emitTopK,
    x.dtype === 'float32',
    {x, values, indices, blocks, k},
    {target, tasks, cost: outer * (4 * length + 1000 * k), workspace: 2 * k},
  );
}
