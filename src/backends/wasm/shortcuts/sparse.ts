// Products by constant weights that are mostly zero. Lanes run down the rows, so each weight that is not zero does a
// whole vector's work: a tile of rows is transposed into the workspace, and the results are transposed back.
import type {TypedArray} from '../../../core/dtypes.js';
import {sizeOf} from '../../../core/shapes.js';
import {isLess, lesser, minus, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {multiplyAdd} from '../../../codegen/instructions.js';
import type {Dim} from '../../../codegen/ir.js';
import {transposeLanes} from '../../../codegen/lanes.js';
import {FLOAT32, Pointer} from '../../../codegen/pointer.js';
import type {Operand, Routine, Seen, Shortcut} from '../launch.js';
import {emitEpilogue, type EpilogueVariant, planEpilogue} from '../loops/epilogue.js';
import type {Gemm} from '../loops/gemm-layout.js';
import type {Block} from '../loops/gemm-tiles.js';
import {type Blocks, cutIntoBlocks, emitBlocks} from '../loops/gemm.js';

/** What it costs to transpose an element, and to start a column, in weights. */
const TRANSPOSE_COST = 2.5;
const COLUMN_COST = 3;
const SAMPLES = 256;
/** Of more weights than this, which may be encoded, only the samples are read. */
const MOST_DECODED = 2 ** 16;

/** Emits a tile of `height` rows, of which `rows` exist. The others repeat the last, and are not stored. */
function emitTile(
  fn: FunctionBuilder,
  gemm: Seen<Gemm>,
  block: Block,
  first: Dim,
  rows: Dim,
  height: number,
): void {
  const inputs = fn.workspace.at(fn.lanes * height);
  const eachGroup = (body: (row: Dim, members: Dim[]) => void, end: Dim): void =>
    fn.range(0, end, fn.lanes, (row) =>
      body(
        row,
        fn.eachLane((r) => plus(row, r)),
      ),
    );

  eachGroup((row, members) => {
    const sources = members.map((member) =>
      fn.cursor(block.left.at(times(plus(first, lesser(member, minus(rows, 1))), gemm.rowStride))),
    );
    fn.vectors(gemm.depths[0], (at, lanes) => {
      const to = fn.cursor(inputs.at(plus(times(at, height), row)));
      transposeLanes(
        fn,
        sources.map((source) => fn.let(source.at(at).load(lanes))),
      ).forEach((vector, k) => to.at(k * height).store(vector));
    });
  }, height);

  // Sums start from zero times every input, so that a NaN which meets only zero weights is not lost.
  const zeros = Array.from({length: height / fn.lanes}, () => fn.variable(fn.floats(0)));
  const scan = fn.cursor(inputs);
  fn.sweep(scan, gemm.depths[0], height, () =>
    zeros.forEach((zero, vector) =>
      zero.set(multiplyAdd(scan.at(fn.lanes * vector).load(), fn.floats(0), zero)),
    ),
  );
  zeros.forEach((zero, vector) => scan.at(fn.lanes * vector).store(zero));

  const entries = fn.cursor(block.packed);
  fn.vectors(gemm.columns, (column, lanes) => {
    fn.repeat(lanes, (lane) => {
      const sums = zeros.map((_, vector) => fn.variable(scan.at(fn.lanes * vector).load()));
      const count = fn.let(entries.loadInt());
      entries.advance(1);
      fn.sweep(entries, count, 2, () => {
        const input = fn.cursor(new Pointer(fn, plus(fn.workspace.address, entries.loadInt())));
        const weight = fn.let(entries.at(1).loadSplat());
        sums.forEach((sum, vector) => sum.set(multiplyAdd(input.at(fn.lanes * vector).load(), weight, sum)));
      });
      const to = fn.cursor(fn.workspace.at(times(lane, height)));
      sums.forEach((sum, vector) => to.at(fn.lanes * vector).store(sum));
    });
    eachGroup((row, members) => {
      const element = fn.let(plus(block.element, times(plus(first, row), gemm.outRowStride), column));
      const site = block.siteAt(column, element);
      const from = fn.cursor(fn.workspace.at(row));
      transposeLanes(
        fn,
        members.map((_, lane) => fn.let(from.at(lane * height).load())),
      ).forEach((vector, r) =>
        fn.when(r === 0 ? 1 : isLess(members[r], rows), () => {
          const offset = times(r, gemm.outRowStride);
          block.out
            .at(element)
            .at(offset)
            .store(site.apply(vector, 0, offset, lanes), lanes);
        }),
      );
    }, rows);
  });
}

const emitSparse: Routine<Blocks, {epilogue: EpilogueVariant; height: number}> = (
  fn,
  args,
  {epilogue, height},
) =>
  emitBlocks(fn, args, emitEpilogue(fn, args.sources, epilogue), (block) =>
    fn.range(0, block.rows, height, (first) =>
      emitTile(fn, args.gemm, block, first, fn.let(lesser(height, minus(block.rows, first))), height),
    ),
  );

/** For each column its count of weights, and then for each weight its input's offset in the workspace and its value. */
function listWeights(weights: TypedArray, columns: number, height: number, lanes: number): Int32Array {
  const words = new Int32Array(weights.buffer, weights.byteOffset, weights.length);
  const entries: number[] = [];
  for (let column = 0; column < columns; column++) {
    const head = entries.push(0) - 1;
    for (let index = column, row = 0; index < words.length; index += columns, row++) {
      if (weights[index] !== 0) entries.push(FLOAT32.bytes * height * (lanes + row), words[index]);
    }
    entries[head] = (entries.length - head - 1) / 2;
  }
  return new Int32Array(entries);
}

/** The share of the weights that are not zero, from samples spread by the golden ratio so that no pattern hides from them. */
function estimateDensity(read: NonNullable<Operand['read']>, size: number): number {
  const all = size < MOST_DECODED ? read() : undefined;
  let found = 0;
  for (let sample = 0; sample < SAMPLES; sample++) {
    const index = Math.floor(((sample * 0.6180339887) % 1) * size);
    if ((all ? all[index] : read(index, 1)[0]) !== 0) found++;
  }
  return found / SAMPLES;
}

/** Pointwise convolutions and products whose weights were pruned. */
export const sparseShortcut: Shortcut = {
  gemm(launcher, left, right, out, gemm) {
    const {rows, columns, lines, depths, depthStrides} = gemm;
    const [depth] = depths;
    const isPlain =
      right.columnStride === 1 && sizeOf(right.source.shape) === depth * columns && right.count === 1;
    if (!right.source.read || !isPlain || depths.length > 1 || depthStrides[0] !== 1 || depth === 0)
      return false;
    const {lanes, registers, load: isMachineCode} = launcher.target;
    // A taller tile spreads the loads of a weight and its offset over more work, but may waste more rows. Wide vectors
    // are bound by the loads of the inputs, and with few rows a dense product is by those of the weights.
    const costOf = (height: number): number =>
      Math.ceil(rows / height) * (isMachineCode ? 2.5 * height : height + 1.5 * lanes);
    const height = (isMachineCode ? [4] : [0, 1, 2].map((fewer) => Math.floor(0.4 * registers) - fewer))
      .map((vectors) => lanes * vectors)
      .reduce((best, other) => (costOf(other) < costOf(best) ? other : best));
    const denseRows = isMachineCode ? Math.max(rows, Math.min(2 * rows, 32)) : rows;
    const {read} = right.source;
    const work =
      estimateDensity(read, depth * columns) * depth * columns +
      TRANSPOSE_COST * (depth + columns) +
      COLUMN_COST * columns;
    if (costOf(height) * work > 0.85 * denseRows * depth * columns) return false;

    const blocks = cutIntoBlocks(gemm, columns, height);
    const [sources, epilogue] = planEpilogue(out, false);
    launcher.launch(
      emitSparse,
      {epilogue, height},
      {
        left,
        packed: launcher.table(listWeights(read(), columns, height, lanes), {
          source: right.source,
          key: `sparse ${lanes} ${depth} ${columns} ${height}`,
        }),
        packedSize: 0,
        depth,
        out,
        sources,
        ...blocks,
      },
      {
        tasks: sizeOf(blocks.grid),
        cost: sizeOf(lines) * costOf(height) * work,
        workspace: height * (depth + 2 * lanes),
      },
    );
    return true;
  },
};
