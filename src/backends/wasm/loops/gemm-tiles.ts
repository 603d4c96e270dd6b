// The inner loops of a GEMM: tiles of sums held in registers.
import {ceilQuotient, isKnown, lesser, minus, modulo, plus, quotient, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {cast, familyOf, multiplyAdd} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import type {Cursor, Local, Pointer} from '../../../codegen/pointer.js';
import {HAS_MACHINE_CODE} from '../../../codegen/target.js';
import type {Seen} from '../launch.js';
import type {EpilogueSite} from './epilogue.js';
import type {Product} from './gemm-layout.js';
import {PIECE, sumInPieces} from './long-sums.js';
import {emitAxes, panelWidth} from './packing.js';
import {cover, evenPart, partSize} from './parts.js';

/** Code for any shape has a tile no taller than this, since it does the rows that are left over one by one. */
const GENERAL_ROWS = 6;

export interface Arithmetic {
  multiplyAdd(input: Expr, weights: Expr, sum: Expr): Expr;
  /** Completes a tile's sums. The pointers are just past the depth, for each of its rows and each of its vectors. */
  finish(sums: Local[][], rows: Pointer[], panel: Pointer[], column: Dim, lanes: Dim[]): void;
}

/** Where a block of results is read from and written to. `element` is the index of its first row in `out`. */
export interface Block {
  left: Pointer;
  packed: Pointer;
  out: Pointer;
  element: Dim;
  rows: Dim;
  firstColumn: Dim;
  columns: Dim;
  /** The columns of every block but the last. */
  blockColumns: Dim;
  siteAt(channel: Dim, element: Dim): EpilogueSite;
  /** Set where the sums are long enough to need pieces. */
  isLong?: boolean;
  /** The rows of a panel. */
  depth: Dim;
  /** The sums over the earlier parts of the depth, which lie as in `out`. */
  earlier?: Pointer;
  /** Set where the operands' words are not single numbers. */
  arithmetic?: Arithmetic;
  /** Set where the next panel is fetched meanwhile: how far on it lies, the rows of all lines, and this block's first among them. */
  ahead?: {distance: Dim; rows: Dim; firstRow: Dim};
}

/** Emits `body`, which adds to `sums`, for each `unit` steps of the depth, over which `left` and `weights` move. */
export function emitDepth(
  fn: FunctionBuilder,
  {depths, depthStrides}: Seen<Product>,
  [left, weights]: Cursor[],
  [unit, weightsStep]: number[],
  {sums, isLong}: {sums: Local[]; isLong?: boolean},
  body: () => void,
): void {
  const inner = depths.length - 1;
  const back = fn.let(minus(0, times(depths[inner], depthStrides[inner])));
  const steps = quotient(depths[inner], unit);
  const pieces = sumInPieces(fn, sums, isLong);
  const emitSteps = (count: Dim): void => {
    fn.sweep(weights, count, weightsStep, () => {
      body();
      left.advance(times(unit, depthStrides[inner]));
    });
    pieces.added(count);
  };
  emitAxes(fn, left, depths.slice(0, inner), depthStrides.slice(0, inner), () => {
    if (isLong) fn.range(0, steps, PIECE, (first) => emitSteps(partSize(fn, steps, first, PIECE)));
    else emitSteps(steps);
    if (inner > 0) left.advance(back);
  });
  pieces.finish();
}

/** Computes `rows` rows of one vector for each entry of `lanes`. */
function emitTile(
  fn: FunctionBuilder,
  product: Seen<Product>,
  block: Block,
  row: Dim,
  rows: number,
  column: Dim,
  lanes: Dim[],
): void {
  const {rowStride, outRowStride} = product;
  const ahead = HAS_MACHINE_CODE ? block.ahead : undefined;
  const width = panelWidth(fn.target);
  const {vectors} = fn.target.tile;
  const addProduct = block.arithmetic?.multiplyAdd ?? multiplyAdd;
  const panelSize = times(width, block.depth);
  const element = fn.let(plus(block.element, times(row, outRowStride), column));
  const site = block.siteAt(column, element);
  const initial = lanes.map((count, vector) => site.initial(fn.lanes * vector, count));
  const sums = Array.from({length: rows}, () =>
    initial.map((value) => fn.variable(cast(value, block.left.encoding.type))),
  );
  const left = fn.cursor(block.left.at(times(row, rowStride)));
  const inPanel = isKnown(lanes[0]) ? 0 : modulo(column, width);
  const weights = fn.cursor(block.packed.at(plus(times(minus(column, inPanel), block.depth), inPanel)));
  const weightsOf = (vector: number): Pointer =>
    weights.at(plus(times(Math.floor(vector / vectors), panelSize), fn.lanes * (vector % vectors)));

  // All the rows fetch the next panel between them, each tile its share.
  const share = (count: Dim): Dim => ceilQuotient(times(width, count), ahead?.rows ?? 1);
  const next =
    ahead &&
    fn.cursor(weights.at(ahead.distance).at(times(share(plus(ahead.firstRow, row)), ...product.depths)));
  const pace = ahead ? fn.let(share(rows)) : 0;

  emitDepth(fn, product, [left, weights], [1, width], {sums: sums.flat(), isLong: block.isLong}, () => {
    next?.prefetch();
    next?.advance(pace);
    const panel = lanes.map((_, vector) => fn.let(weightsOf(vector).load()));
    sums.forEach((line, r) => {
      const input = fn.let(left.at(times(r, rowStride)).loadSplat());
      line.forEach((sum, vector) => sum.set(addProduct(input, panel[vector], sum)));
    });
  });
  block.arithmetic?.finish(
    sums,
    sums.map((_, r) => left.at(times(r, rowStride))),
    lanes.map((_, vector) => weightsOf(vector)),
    column,
    lanes,
  );

  const out = fn.cursor(block.out.at(element));
  const earlier =
    HAS_MACHINE_CODE && block.earlier && fn.cursor(block.earlier.as(block.left.encoding).at(element));
  sums.forEach((line, r) =>
    line.forEach((sum, vector) => {
      if (earlier)
        sum.set(
          familyOf(sum).add(
            sum,
            earlier.at(plus(times(r, outRowStride), fn.lanes * vector)).load(lanes[vector]),
          ),
        );
      const result = site.apply(sum, fn.lanes * vector, times(r, outRowStride), lanes[vector]);
      out.at(plus(times(r, outRowStride), fn.lanes * vector)).store(result, lanes[vector]);
    }),
  );
}

function lanesOf(fn: FunctionBuilder, columns: number): number[] {
  return Array.from({length: Math.ceil(columns / fn.lanes)}, (_, vector) =>
    Math.min(fn.lanes, columns - fn.lanes * vector),
  );
}

/** Emits the tiles of a block of a result that has `rows` rows in each line, and `columns`. */
export function emitBlock(
  fn: FunctionBuilder,
  product: Seen<Product>,
  block: Block,
  rows: Dim,
  columns: Dim,
): void {
  const fitsTwo =
    block.columns === columns || (block.blockColumns as number) % (2 * panelWidth(fn.target)) === 0;
  const emitRows = (row: Dim, height: number): void => {
    // With few rows, a tile takes more panels, so that it still has enough sums to hide the latency of an add.
    const width = panelWidth(fn.target) * (height <= 2 && isKnown(columns) && fitsTwo ? 2 : 1);
    cover(fn, block.columns, columns, width, (first, size) => {
      const column = fn.let(plus(block.firstColumn, first));
      if (isKnown(size)) return emitTile(fn, product, block, row, height, column, lanesOf(fn, size));
      fn.range(0, size, fn.lanes, (at) =>
        emitTile(fn, product, block, row, height, fn.let(plus(column, at)), [
          fn.laneCount(fn.let(lesser(fn.lanes, minus(size, at)))),
        ]),
      );
    });
  };
  const tallest = fn.target.tile.rows;
  const isWhole = HAS_MACHINE_CODE && isKnown(rows) && block.rows === rows && fn.target.load;
  const tileRows = isWhole
    ? evenPart(rows, tallest, 1)
    : isKnown(rows)
      ? tallest
      : Math.min(tallest, GENERAL_ROWS);
  cover(fn, block.rows, rows, tileRows, (row, height) =>
    isKnown(height) ? emitRows(row, height) : fn.repeat(height, (r) => emitRows(fn.let(plus(row, r)), 1)),
  );
}
