import {sizeOf} from '../../../core/shapes.js';
import {lesser, minus, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import type {Dim} from '../../../codegen/ir.js';
import {transposeLanes} from '../../../codegen/lanes.js';
import type {Target} from '../../../codegen/target.js';
import type {Address, Launcher, Routine} from '../launch.js';
import {TASK_SIZE} from './walk.js';

/** A task writes at least a cache line's worth of rows of the output, and at most this many columns. */
const LINE = 16;
const BLOCK_COLUMNS = 1024;

/** Lines that lie a multiple of this many elements apart evict each other, so a task reads only a few of them. */
const ALIASING_STRIDE = 512;

/**
 * Visits the tiles of one block along an axis. The last tile of the axis moves back so that it is whole; where
 * that reaches into another task's block, both write the same values.
 */
function forEachTile(
  fn: FunctionBuilder,
  block: Dim,
  size: Dim,
  length: Dim,
  visit: (first: Dim) => void,
): void {
  const start = fn.let(times(block, size));
  const isEven = typeof length === 'number' && length % fn.lanes === 0;
  const last = fn.let(minus(length, fn.lanes));
  fn.range(start, lesser(plus(start, size), length), fn.lanes, (first) =>
    visit(isEven ? first : fn.let(lesser(first, last))),
  );
}

type TileArguments = {
  ends: Address[];
  grid: number[];
  block: number[];
  rows: number;
  columns: number;
  strides: number[][];
};

const emitTiles: Routine<TileArguments> = (fn, {ends, grid, block, rows, columns, strides}) => {
  const fromStep = strides[0][grid.length - 1];
  const toStep = strides[1][grid.length - 2];
  fn.tasks((task) => {
    const position = fn.coordinates(task, grid);
    const [rowBlock, columnBlock] = position.splice(-2);
    const [from, to] = ends.map((end, which) =>
      fn.cursor(end.at(plus(...position.map((at, axis) => times(at, strides[which][axis]))))),
    );
    forEachTile(fn, rowBlock, block[0], rows, (row) => {
      const sources = fn.eachLane((lane) => fn.cursor(from.at(plus(row, times(lane, fromStep)))));
      const targets = fn.eachLane((lane) => fn.cursor(to.at(times(plus(row, lane), toStep))));
      forEachTile(fn, columnBlock, block[1], columns, (column) => {
        const offset = fn.let(times(column, fromStep));
        const tile = transposeLanes(
          fn,
          sources.map((source) => fn.let(source.at(offset).load())),
        );
        targets.forEach((target, lane) => target.at(column).store(tile[lane]));
      });
    });
  });
};

/**
 * Copies in square tiles, where the source is contiguous along the second last axis and the destination along the
 * last. Both axes are at least a vector long.
 */
export function copyByTiles(
  launcher: Launcher,
  target: Target,
  ends: Address[],
  shape: number[],
  strides: number[][],
): void {
  const [rows, columns] = shape.slice(-2);
  const width = strides[0][shape.length - 1] % ALIASING_STRIDE === 0 ? LINE : BLOCK_COLUMNS;
  const block = [LINE * Math.ceil(TASK_SIZE / LINE / Math.min(width, columns)), width];
  const grid = [...shape.slice(0, -2), Math.ceil(rows / block[0]), Math.ceil(columns / width)];
  launcher.launch(
    emitTiles,
    undefined,
    {ends, grid, block, rows, columns, strides},
    {target, tasks: sizeOf(grid), cost: 6 * sizeOf(shape)},
  );
}
