// One GEMM serves products, convolutions and their gradients. They differ only in how the left operand is addressed.
import {sizeOf} from '../../../core/shapes.js';
import {isKnown, lesser, minus, modulo, plus, quotient, times} from '../code/dims.js';
import type {FunctionBuilder} from '../code/function-builder.js';
import {type Dim, type Expr, i32x4, multiplyAdd} from '../code/instructions.js';
import {LANES, type Pointer} from '../code/pointer.js';
import {type Address, isSpecialized, launch, type Operand, type Routine, type Seen} from '../launch.js';
import {
  emitEpilogue,
  type EpilogueSite,
  type EpilogueSources,
  type EpilogueVariant,
  planEpilogue,
} from './epilogue.js';
import {emitAxes, PANEL} from './packing.js';
import {partSize} from './walk.js';

/** With two vectors of weights and a product, four rows fill the 15 vector registers that x64 leaves. */
const TILE_ROWS = Number(globalThis.process?.env.MR ?? 4);
/** The weights of one block of columns stay in the second-level cache while all rows pass. */
const BLOCK_WEIGHTS = 32 * 1024;
const TASK_COST = 100_000;

/** How one line of rows is read and written. Strides count elements. */
export type Product = {
  rowStride: number;
  /** The axes that are summed over, outermost first, and the left operand's strides along them. */
  depths: number[];
  depthStrides: number[];
  outRowStride: number;
};

/** `lines` × `rows` × `columns` results. A line is a matrix of a batch, or a row of an image. */
export type Gemm = Product & {
  rows: number;
  columns: number;
  lines: number[];
  lineStrides: number[];
  outLineStrides: number[];
  packedLineStrides: number[];
  /** Where the first result goes in the output. */
  outOffset: number;
};

/** Where a block of results is read from and written to. `element` is the index of its first row in `out`. */
export interface Block {
  left: Pointer;
  packed: Pointer;
  out: Pointer;
  element: Dim;
  rows: Dim;
  firstColumn: Dim;
  columns: Dim;
  siteAt(channel: Dim, element: Dim): EpilogueSite;
  multiplyAdd(a: Expr, b: Expr, c: Expr): Expr;
}

/** Computes `rows` rows of one vector for each entry of `lanes`, in registers. */
function emitTile(
  fn: FunctionBuilder,
  product: Seen<Product>,
  block: Block,
  row: Dim,
  rows: number,
  column: Dim,
  lanes: Dim[],
): void {
  const {rowStride, depths, depthStrides, outRowStride} = product;
  const panelSize = times(PANEL, ...depths);
  const element = fn.let(plus(block.element, times(row, outRowStride), column));
  const site = block.siteAt(column, element);
  const initial = lanes.map((count, vector) => site.initial(LANES * vector, count));
  const sums = Array.from({length: rows}, () => initial.map((value) => fn.variable(value)));
  const left = fn.cursor(block.left.at(times(row, rowStride)));
  const weights = fn.cursor(
    block.packed.at(
      plus(times(quotient(column, PANEL), panelSize), lanes.length > 1 ? 0 : modulo(column, PANEL)),
    ),
  );
  const weightsOf = (vector: number): Pointer =>
    weights.at(plus(times(Math.floor((LANES * vector) / PANEL), panelSize), (LANES * vector) % PANEL));
  const inner = depths.length - 1;
  const run = fn.let(times(depths[inner], depthStrides[inner]));

  emitAxes(fn, left, depths.slice(0, inner), depthStrides.slice(0, inner), () => {
    fn.sweep(weights, depths[inner], PANEL, () => {
      const panel = lanes.map((_, vector) => fn.let(weightsOf(vector).load()));
      sums.forEach((line, r) => {
        const input = fn.let(left.at(times(r, rowStride)).loadSplat());
        line.forEach((sum, vector) => sum.set(block.multiplyAdd(input, panel[vector], sum)));
      });
      left.advance(depthStrides[inner]);
    });
    if (inner > 0) left.advance(minus(0, run));
  });

  const out = fn.cursor(block.out.at(element));
  sums.forEach((line, r) =>
    line.forEach((sum, vector) => {
      const result = site.apply(sum, LANES * vector, times(r, outRowStride), lanes[vector]);
      out
        .at(times(r, outRowStride))
        .at(LANES * vector)
        .store(result, lanes[vector]);
    }),
  );
}

function lanesOf(columns: number): number[] {
  return Array.from({length: Math.ceil(columns / LANES)}, (_, vector) =>
    Math.min(LANES, columns - LANES * vector),
  );
}

/** Covers `count` things with groups of `width`, and then what is left. `total` is what `count` is a part of. */
function cover(
  fn: FunctionBuilder,
  count: Dim,
  total: Dim,
  width: number,
  body: (first: Dim, size: Dim) => void,
): void {
  const rest = isKnown(total) ? total % width : undefined;
  if (rest === 0) fn.range(0, count, width, (first) => body(first, width));
  else fn.groups(count, width, (first, size) => body(first, size === width ? width : (rest ?? size)));
}

/** Emits the tiles of a block of a result that has `rows` rows in each line, and `columns`. */
export function emitBlock(
  fn: FunctionBuilder,
  product: Seen<Product>,
  block: Block,
  rows: Dim,
  columns: Dim,
): void {
  const emitRows = (row: Dim, height: number): void => {
    // With few rows, a tile takes more panels, so that it still has enough sums to hide the latency of an add.
    const width = PANEL * (height <= 2 && isKnown(columns) ? 2 : 1);
    cover(fn, block.columns, columns, width, (first, size) => {
      const column = fn.let(plus(block.firstColumn, first));
      if (isKnown(size)) return emitTile(fn, product, block, row, height, column, lanesOf(size));
      fn.range(0, size, LANES, (at) =>
        emitTile(fn, product, block, row, height, fn.let(plus(column, at)), [
          fn.let(lesser(LANES, minus(size, at))),
        ]),
      );
    });
  };
  cover(fn, block.rows, rows, TILE_ROWS, (row, height) =>
    isKnown(height) ? emitRows(row, height) : fn.repeat(height, (r) => emitRows(fn.let(plus(row, r)), 1)),
  );
}

type GemmArguments = {
  left: Address;
  packed: Address;
  out: Address;
  sources: EpilogueSources;
  gemm: Gemm;
  /** The blocks of columns, the lines, and the blocks of rows. */
  grid: number[];
  blockRows: number;
  blockColumns: number;
};

interface GemmVariant {
  epilogue: EpilogueVariant;
  isInt: boolean;
  /** Whether rows lie side by side, and whether the innermost depth does. Either saves registers in eager code. */
  isUnit: boolean[];
}

const emitGemm: Routine<GemmArguments, GemmVariant> = (fn, args, {epilogue, isInt, isUnit}) => {
  const {gemm, blockRows, blockColumns} = args;
  const siteAt = emitEpilogue(fn, args.sources, epilogue);
  if (isUnit[0]) gemm.rowStride = 1;
  if (isUnit[1]) gemm.depthStrides[gemm.depths.length - 1] = 1;
  fn.tasks((task) => {
    const [columnBlock, ...line] = fn.coordinates(task, args.grid);
    const firstRow = fn.let(times(line.pop() as Dim, blockRows));
    const firstColumn = fn.let(times(columnBlock, blockColumns));
    const along = (strides: Dim[]): Dim => plus(...line.map((at, axis) => times(at, strides[axis])));
    const block: Block = {
      left: fn.cursor(args.left.at(plus(along(gemm.lineStrides), times(firstRow, gemm.rowStride)))),
      packed: fn.cursor(args.packed.at(along(gemm.packedLineStrides))),
      out: args.out,
      element: fn.let(plus(gemm.outOffset, along(gemm.outLineStrides), times(firstRow, gemm.outRowStride))),
      rows: partSize(fn, gemm.rows, firstRow, blockRows),
      firstColumn,
      columns: partSize(fn, gemm.columns, firstColumn, blockColumns),
      siteAt,
      multiplyAdd: isInt ? (a, b, c) => i32x4.add(i32x4.mul(a, b), c) : multiplyAdd,
    };
    emitBlock(fn, gemm, block, gemm.rows, gemm.columns);
  });
};

/** Cuts `total` into nearly equal parts of about `wanted`, each but the last a multiple of `unit`. */
export function evenPart(total: number, wanted: number, unit: number): number {
  const parts = Math.ceil(total / Math.max(unit, wanted));
  return Math.min(total, unit * Math.ceil(total / parts / unit));
}

/** Multiplies rows of `left` by packed matrices, and stores them through `out.epilogue`. */
export function runGemm(left: Operand, packed: Address, out: Operand, gemm: Gemm): void {
  const {rows, columns, lines, depths, depthStrides} = gemm;
  if (rows * columns === 0) return;
  const depth = Math.max(1, sizeOf(depths));
  const blockColumns = evenPart(columns, BLOCK_WEIGHTS / depth, 2 * PANEL);
  const blockRows = evenPart(rows, TASK_COST / (depth * blockColumns), TILE_ROWS);
  const grid = [Math.ceil(columns / blockColumns), ...lines, Math.ceil(rows / blockRows)];
  const [sources, epilogue] = planEpilogue(out);
  const isUnit = isSpecialized()
    ? []
    : [gemm.rowStride === 1 && depthStrides.at(-1) !== 1, depthStrides.at(-1) === 1];
  launch(
    emitGemm,
    {epilogue, isInt: left.dtype === 'int32', isUnit},
    {left, packed, out, sources, gemm, grid, blockRows, blockColumns},
    // A few rows are bound by reading the weights, which takes as long as a whole tile would.
    {tasks: sizeOf(grid), cost: sizeOf(lines) * Math.max(rows, TILE_ROWS) * columns * (depth + 4)},
  );
}
