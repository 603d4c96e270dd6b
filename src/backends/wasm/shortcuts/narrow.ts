// A product with one or two columns would leave most lanes idle. Here lanes run along the depth, and then down the rows.
import {sizeOf} from '../../../core/shapes.js';
import {lesser, minus, plus, times} from '../../../codegen/dims.js';
import {floats, multiplyAdd} from '../../../codegen/instructions.js';
import type {Expr} from '../../../codegen/ir.js';
import {transposeLanes} from '../../../codegen/lanes.js';
import type {Routine, Shortcut} from '../launch.js';
import {emitEpilogue, type EpilogueVariant, planEpilogue} from '../loops/epilogue.js';
import {isLongSum} from '../loops/long-sums.js';
import {cover} from '../loops/parts.js';
import {emitDepth} from '../loops/gemm-tiles.js';
import {type Blocks, cutIntoBlocks, emitBlocks} from '../loops/gemm.js';
import {pack, packedSize} from '../loops/packing.js';

function addInPairs(terms: Expr[]): Expr {
  const half = terms.length / 2;
  return half < 1 ? terms[0] : floats.add(addInPairs(terms.slice(0, half)), addInPairs(terms.slice(half)));
}

const emitNarrow: Routine<Blocks, {epilogue: EpilogueVariant; isLong: boolean}> = (
  fn,
  args,
  {epilogue, isLong},
) => {
  const {gemm} = args;
  const {rowStride, outRowStride} = gemm;
  emitBlocks(fn, args, emitEpilogue(fn, args.sources, epilogue, outRowStride), (block) =>
    cover(fn, block.rows, gemm.rows, fn.lanes, (row, rows) =>
      fn.repeat(gemm.columns, (column) => {
        const left = fn.cursor(block.left.at(times(row, rowStride)));
        const weights = fn.cursor(block.packed.at(times(column, ...gemm.depths)));
        const offsets = fn.eachLane((r) => fn.let(times(lesser(r, minus(rows, 1)), rowStride)));
        const sums = offsets.map(() => fn.variable(fn.floats(0)));
        emitDepth(fn, gemm, [left, weights], [fn.lanes, fn.lanes], {sums, isLong}, () => {
          const weight = fn.let(weights.load());
          sums.forEach((sum, r) => sum.set(multiplyAdd(left.at(offsets[r]).load(), weight, sum)));
        });
        const total = fn.let(addInPairs(transposeLanes(fn, sums)));
        const element = fn.let(plus(block.element, times(row, outRowStride), column));
        block.out
          .at(element)
          .store(block.siteAt(column, element).apply(total, 0, 0, rows), rows, outRowStride);
      }),
    ),
  );
};

/** Products with one or two columns, such as a mask's last layer. */
export const narrowShortcut: Shortcut = {
  gemm(launcher, left, right, out, gemm) {
    const {columns, depths, depthStrides, lines, rows} = gemm;
    const {lanes} = launcher.target;
    if (columns > 2 || depthStrides.at(-1) !== 1 || (depths.at(-1) as number) % lanes !== 0) return false;
    const blocks = cutIntoBlocks(gemm, columns, lanes);
    const [sources, epilogue] = planEpilogue(out, false);
    launcher.launch(
      emitNarrow,
      {epilogue, isLong: isLongSum(sizeOf(depths) / lanes)},
      {left, packed: pack(launcher, right, 1), packedSize: packedSize(right, 1), out, sources, ...blocks},
      {tasks: sizeOf(blocks.grid), cost: 2 * sizeOf([...lines, rows, columns]) * (sizeOf(depths) + 8)},
    );
    return true;
  },
};
