// One GEMM serves products, convolutions and their gradients. They differ only in how the left operand is addressed.
import {sizeOf} from '../../../core/shapes.js';
import {plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import type {Dim} from '../../../codegen/ir.js';
import {INT32} from '../../../codegen/pointer.js';
import {HAS_MACHINE_CODE, type Target} from '../../../codegen/target.js';
import {type Address, type Launcher, offsetBy, type Operand, type Routine, type Seen} from '../launch.js';
import {emitEpilogue, type EpilogueSources, type EpilogueVariant, planEpilogue} from './epilogue.js';
import type {Gemm, Matrices} from './gemm-layout.js';
import {type Block, emitBlock} from './gemm-tiles.js';
import {isLongSum, PIECE} from './long-sums.js';
import {pack, packedSize, panelWidth} from './packing.js';
import {evenPart, partSize} from './parts.js';
import {targetForColumns} from './widths.js';

/** The weights of one block of columns stay in the second-level cache while all rows pass. */
const BLOCK_WEIGHTS = 32 * 1024;
/** With fewer rows than this, the time to fetch weights from beyond that cache shows. */
const FEW_ROWS = 400;
const FEW_WEIGHTS = 8 * 1024;
/** A left operand that is read across its rows takes a cache line for each step, and few of those lines stay cached. */
const STRIDED_DEPTH = 128;
/** The most parts that a depth is cut into, each of which is a launch. */
const MAX_PARTS = 256;
const TASK_COST = 100_000;

/** A GEMM cut into tasks. */
export type Blocks = {
  left: Address;
  packed: Address;
  packedSize: number;
  depth: number;
  earlier?: Address;
  /** The rows of all lines, if they fetch the next panel as they go. */
  allRows?: number;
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
      depth: args.depth,
      earlier: args.earlier,
      ahead:
        !HAS_MACHINE_CODE || args.allRows === undefined
          ? undefined
          : {
              distance: times(args.depth, panelWidth(fn.target)),
              rows: args.allRows,
              firstRow: plus(
                times(
                  line.reduce((index, at, axis) => plus(times(index, gemm.lines[axis]), at), 0),
                  gemm.rows,
                ),
                firstRow,
              ),
            },
      rows: partSize(fn, gemm.rows, firstRow, blockRows),
      firstColumn,
      columns: partSize(fn, gemm.columns, firstColumn, blockColumns),
      blockColumns,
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

/** Says whether so many rows should fetch the next panel of so many weights as they go. */
export function gainsByPrefetching({load, tile}: Target, rows: number, weights: number): boolean {
  return (
    HAS_MACHINE_CODE && load !== undefined && rows > tile.rows && rows < FEW_ROWS && weights > FEW_WEIGHTS
  );
}

/** Blocks of whole panels, whose weights stay cached. */
export function cutIntoTiles(
  gemm: Gemm,
  target: Target,
  prefetches: boolean,
): ReturnType<typeof cutIntoBlocks> {
  const width = panelWidth(target);
  const blockColumns = evenPart(
    gemm.columns,
    prefetches ? width : BLOCK_WEIGHTS / (sizeOf(gemm.depths) || 1),
    (HAS_MACHINE_CODE && target.load && gemm.rows > 2 ? 1 : 2) * width,
  );
  return cutIntoBlocks(gemm, blockColumns, target.tile.rows);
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

/** The same product, stored into rows that are `pitch` wide. */
function withPitch(gemm: Gemm, pitch: number): Gemm {
  const widen = (elements: number): number => (elements / gemm.columns) * pitch;
  return {
    ...gemm,
    outRowStride: widen(gemm.outRowStride),
    outLineStrides: gemm.outLineStrides.map(widen),
    outOffset: widen(gemm.outOffset),
  };
}

/** Multiplies rows of `left` by matrices, and stores them through `out.epilogue`. */
export function runGemm(
  launcher: Launcher,
  left: Operand,
  right: Matrices<Operand>,
  out: Operand,
  gemm: Gemm,
): void {
  const {rows, columns, lines, depths, depthStrides} = gemm;
  if (HAS_MACHINE_CODE && out.pitch) gemm = withPitch(gemm, out.pitch);
  const isInt = left.dtype === 'int32';
  if (
    rows * columns === 0 ||
    (!isInt && launcher.shortcuts.some((shortcut) => shortcut.gemm?.(launcher, left, right, out, gemm)))
  )
    return;
  const depth = sizeOf(depths);
  const target = targetForColumns(launcher.target, columns);
  const {tile} = target;
  const width = panelWidth(target);
  const packed = pack(launcher, right, target);
  const allRows = sizeOf(lines) * rows;
  const isMachineCode = HAS_MACHINE_CODE && target.load !== undefined;
  const prefetches = gainsByPrefetching(target, allRows, depth * columns);
  const unit = depthStrides.at(-1) === 1 ? 'depth' : gemm.rowStride === 1 ? 'rows' : undefined;

  // A panel that outgrows the cache is cut across its outermost axis, and the parts' sums are carried in memory.
  const [outer, ...inner] = depths;
  const mostDepth = unit === 'rows' && inner.length === 0 ? STRIDED_DEPTH : BLOCK_WEIGHTS / width;
  const isCut = isMachineCode && depth > 2 * mostDepth && allRows > 1;
  const step = isCut
    ? evenPart(outer, Math.max(Math.floor(mostDepth / sizeOf(inner)), outer / MAX_PARTS), 1)
    : outer;
  const plain = {...out, epilogue: undefined};
  // An epilogue may read what the output's memory held before.
  const sums =
    isCut && step < outer && planEpilogue(out)[1].spreads.includes('full', 1)
      ? {...plain, ...launcher.scratch(sizeOf(out.shape))}
      : plain;
  for (let first = 0; first === 0 || first < outer; first += step || 1) {
    const part = [Math.min(step, outer - first), ...inner];
    const terms = sizeOf(part);
    const result = first + step < outer ? sums : out;
    const blocks = cutIntoTiles({...gemm, depths: part}, target, prefetches);
    const [sources, epilogue] = planEpilogue(result);
    launcher.launch(
      emitGemm,
      {
        epilogue,
        isInt,
        isLong: !isInt && isLongSum(depth) && terms > PIECE,
        unit: launcher.specializes ? undefined : unit,
      },
      {
        left: offsetBy(left, first * depthStrides[0]),
        packed: offsetBy(packed, first * sizeOf(inner) * width),
        packedSize: packedSize(right, width),
        depth,
        allRows: prefetches ? allRows : undefined,
        earlier: first > 0 ? sums : undefined,
        out: result,
        sources,
        ...blocks,
      },
      // A few rows are bound by reading the weights, which takes as long as a whole tile would.
      {
        target,
        specializesWhenHot: true,
        tasks: sizeOf(blocks.grid),
        cost: sizeOf(lines) * Math.max(rows, tile.rows) * columns * (terms + 4),
      },
    );
  }
}
