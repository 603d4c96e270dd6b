// One GEMM serves products, convolutions and their gradients. They differ only in how the left operand is addressed.
import {sizeOf} from '../../../core/shapes.js';
import {plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import type {Dim} from '../../../codegen/ir.js';
import {INT32} from '../../../codegen/pointer.js';
import type {Address, Launcher, Operand, Routine, Seen} from '../launch.js';
import {emitEpilogue, type EpilogueSources, type EpilogueVariant, planEpilogue} from './epilogue.js';
import type {Gemm, Matrices} from './gemm-layout.js';
import {type Block, emitBlock} from './gemm-tiles.js';
import {isLongSum} from './long-sums.js';
import {pack, packedSize, panelWidth} from './packing.js';
import {evenPart, partSize} from './parts.js';

/** The weights of one block of columns stay in the second-level cache while all rows pass. */
const BLOCK_WEIGHTS = 32 * 1024;
const TASK_COST = 100_000;

/** A GEMM cut into tasks. */
export type Blocks = {
  left: Address;
  packed: Address;
  packedSize: number;
  out: Address;
  sources: EpilogueSources;
  gemm: Gemm;
  /** The blocks of columns, the lines, and the blocks of rows. */
  grid: number[];
  blockRows: number;
  blockColumns: number;
};

/** Emits `body` for the block of each task. */
export function emitBlocks(
  fn: FunctionBuilder,
  args: Seen<Blocks>,
  siteAt: Block['siteAt'],
  body: (block: Block) => void,
): void {
  const {gemm, blockRows, blockColumns} = args;
  fn.tasks((task) => {
    const [columnBlock, ...line] = fn.coordinates(task, args.grid);
    const firstRow = fn.let(times(line.pop() as Dim, blockRows));
    const firstColumn = fn.let(times(columnBlock, blockColumns));
    const along = (strides: Dim[]): Dim => plus(...line.map((at, axis) => times(at, strides[axis])));
    const firstChannel = gemm.groupChannels ? fn.let(times(line.at(-1) as Dim, gemm.groupChannels)) : 0;
    body({
      left: fn.cursor(args.left.at(plus(along(gemm.lineStrides), times(firstRow, gemm.rowStride)))),
      packed: fn.cursor(args.packed.at(times(along(gemm.matrixLineStrides), args.packedSize))),
      out: args.out,
      element: fn.let(plus(gemm.outOffset, along(gemm.outLineStrides), times(firstRow, gemm.outRowStride))),
      rows: partSize(fn, gemm.rows, firstRow, blockRows),
      firstColumn,
      columns: partSize(fn, gemm.columns, firstColumn, blockColumns),
      siteAt: (column, element) => siteAt(plus(firstChannel, column), element),
    });
  });
}

/** Blocks of `blockColumns`, and of enough tiles of `unit` rows to be worth a task. */
export function cutIntoBlocks(
  gemm: Gemm,
  blockColumns: number,
  unit: number,
): Pick<Blocks, 'gemm' | 'grid' | 'blockRows' | 'blockColumns'> {
  const blockRows = evenPart(gemm.rows, TASK_COST / ((sizeOf(gemm.depths) || 1) * blockColumns), unit);
  const grid = [Math.ceil(gemm.columns / blockColumns), ...gemm.lines, Math.ceil(gemm.rows / blockRows)];
  return {gemm, grid, blockRows, blockColumns};
}

interface GemmVariant {
  epilogue: EpilogueVariant;
  isInt: boolean;
  isLong: boolean;
  /** Which of the rows and the innermost depth lie side by side, which saves registers in eager code. */
  unit?: 'rows' | 'depth';
}

const emitGemm: Routine<Blocks, GemmVariant> = (fn, args, {epilogue, isInt, isLong, unit}) => {
  const {gemm} = args;
  if (unit === 'rows') gemm.rowStride = 1;
  if (unit === 'depth') gemm.depthStrides[gemm.depths.length - 1] = 1;
  if (isInt) [args.left, args.packed] = [args.left.as(INT32), args.packed.as(INT32)];
  emitBlocks(fn, args, emitEpilogue(fn, args.sources, epilogue), (block) =>
    emitBlock(fn, gemm, {...block, isLong}, gemm.rows, gemm.columns),
  );
};

/** Multiplies rows of `left` by matrices, and stores them through `out.epilogue`. */
export function runGemm(
  launcher: Launcher,
  left: Operand,
  right: Matrices<Operand>,
  out: Operand,
  gemm: Gemm,
): void {
  const {rows, columns, lines, depths, depthStrides} = gemm;
  const isInt = left.dtype === 'int32';
  if (
    rows * columns === 0 ||
    (!isInt && launcher.shortcuts.some((shortcut) => shortcut.gemm?.(launcher, left, right, out, gemm)))
  )
    return;
  const depth = sizeOf(depths);
  const {tile} = launcher.target;
  const width = panelWidth(launcher.target);
  const blocks = cutIntoBlocks(gemm, evenPart(columns, BLOCK_WEIGHTS / (depth || 1), 2 * width), tile.rows);
  const [sources, epilogue] = planEpilogue(out);
  const unit = depthStrides.at(-1) === 1 ? 'depth' : gemm.rowStride === 1 ? 'rows' : undefined;
  launcher.launch(
    emitGemm,
    {epilogue, isInt, isLong: !isInt && isLongSum(depth), unit: launcher.specializes ? undefined : unit},
    {
      left,
      packed: pack(launcher, right, width),
      packedSize: packedSize(right, width),
      out,
      sources,
      ...blocks,
    },
    // A few rows are bound by reading the weights, which takes as long as a whole tile would.
    {
      specializesWhenHot: true,
      tasks: sizeOf(blocks.grid),
      cost: sizeOf(lines) * Math.max(rows, tile.rows) * columns * (depth + 4),
    },
  );
}
