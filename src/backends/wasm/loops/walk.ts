// Visits an array of any rank through several sets of strides, as runs along its last axis.
import {sizeOf} from '../../../core/shapes.js';
import {collapseAxes} from '../../../contracts/geometry/strided-view.js';
import {plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import type {Dim} from '../../../codegen/ir.js';
import type {Cursor, Pointer} from '../../../codegen/pointer.js';
import type {Seen} from '../launch.js';
import {partSize} from './parts.js';

/** About how many elements one task covers. */
export const TASK_SIZE = 4096;

/** A task is a piece of a long run, or a block of short ones. */
export type Walk = {
  /** The axes before the last two, the blocks of rows, and the pieces of a run. */
  grid: number[];
  rows: number;
  rowsPerBlock: number;
  run: number;
  runPerPiece: number;
  /** For each operand, its strides along the axes before the last. */
  strides: number[][];
};

/**
 * Plans a walk of a shape that is not empty. `steps` has each operand's stride within a run, and `weight` is how many
 * elements one visit stands for.
 */
export function planWalk(
  shape: number[],
  strideSets: number[][],
  weight = 1,
): {walk: Walk; steps: number[]; tasks: number} {
  const {shape: lengths, strides} = collapseAxes(shape, strideSets);
  const run = lengths.pop() as number;
  const steps = strides.map((set) => set.pop() as number);
  if (lengths.length === 0) for (const set of strides) set.push(0);
  const rows = lengths.pop() ?? 1;
  const runPerPiece = Math.min(run, Math.ceil(TASK_SIZE / weight));
  const rowsPerBlock = Math.min(rows, Math.ceil(TASK_SIZE / (run * weight)));
  lengths.push(Math.ceil(rows / rowsPerBlock), Math.ceil(run / runPerPiece));
  return {
    walk: {grid: lengths, rows, rowsPerBlock, run, runPerPiece, strides},
    steps,
    tasks: sizeOf(lengths),
  };
}

/** Emits `visit` for each run of this call's tasks, with cursors of its own at each operand's first element. */
export function emitWalk(
  fn: FunctionBuilder,
  {grid, rows, rowsPerBlock, run, runPerPiece, strides}: Seen<Walk>,
  operands: Pointer[],
  steps: Dim[],
  visit: (cursors: Cursor[], count: Dim) => void,
): void {
  fn.tasks((task) => {
    const position = fn.coordinates(task, grid);
    const first = fn.let(times(position.pop() as Dim, runPerPiece));
    const firstRow = fn.let(times(position.pop() as Dim, rowsPerBlock));
    position.push(firstRow);
    const starts = operands.map((operand, which) =>
      fn.cursor(
        operand.at(
          plus(times(first, steps[which]), ...position.map((at, axis) => times(at, strides[which][axis]))),
        ),
      ),
    );
    const count = partSize(fn, run, first, runPerPiece);
    fn.repeat(partSize(fn, rows, firstRow, rowsPerBlock), () => {
      visit(
        starts.map((start) => fn.cursor(start)),
        count,
      );
      starts.forEach((start, which) => start.advance(strides[which][position.length - 1]));
    });
  });
}
