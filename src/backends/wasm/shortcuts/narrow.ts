// A product with one or two columns would leave most lanes idle. Here lanes run along the depth, and then down the rows.
import {sizeOf} from '../../../core/shapes.js';
import {lesser, minus, plus, times} from '../../../codegen/dims.js';
import {f32x4, multiplyAdd} from '../../../codegen/instructions.js';
import {transposeLanes} from '../../../codegen/lanes.js';
import {LANES} from '../../../codegen/pointer.js';
import type {Routine, Shortcut} from '../launch.js';
import {emitEpilogue, type EpilogueVariant, planEpilogue} from '../loops/epilogue.js';
import {isLongSum} from '../loops/long-sums.js';
import {cover} from '../loops/parts.js';
import {emitDepth} from '../loops/gemm-tiles.js';
import {type Blocks, cutIntoBlocks, emitBlocks} from '../loops/gemm.js';
import {pack, packedSize} from '../loops/packing.js';

const emitNarrow: Routine<Blocks, {epilogue: EpilogueVariant; isLong: boolean}> = (
  fn,
  args,
  {epilogue, isLong},
) => {
  const {gemm} = args;
  const {rowStride, outRowStride} = gemm;
  emitBlocks(fn, args, emitEpilogue(fn, args.sources, epilogue, outRowStride), (block) =>
    cover(fn, block.rows, gemm.rows, LANES, (row, rows) =>
      fn.repeat(gemm.columns, (column) => {
        const left = fn.cursor(block.left.at(times(row, rowStride)));
        const weights = fn.cursor(block.packed.at(times(column, ...gemm.depths)));
        const offsets = [0, 1, 2, 3].map((r) => fn.let(times(lesser(r, minus(rows, 1)), rowStride)));
        const sums = offsets.map(() => fn.variable(fn.ints(0)));
        emitDepth(fn, gemm, [left, weights], [LANES, LANES], {sums, isLong}, () => {
          const weight = fn.let(weights.load());
          sums.forEach((sum, r) => sum.set(multiplyAdd(left.at(offsets[r]).load(), weight, sum)));
        });
        const [a, b, c, d] = transposeLanes(fn, sums);
        const total = fn.let(f32x4.add(f32x4.add(a, b), f32x4.add(c, d)));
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
    if (columns > 2 || depthStrides.at(-1) !== 1 || (depths.at(-1) as number) % LANES !== 0) return false;
    const blocks = cutIntoBlocks(gemm, columns, LANES);
    const [sources, epilogue] = planEpilogue(out, false);
    launcher.launch(
      emitNarrow,
      {epilogue, isLong: isLongSum(sizeOf(depths) / LANES)},
      {left, packed: pack(launcher, right, 1), packedSize: packedSize(right, 1), out, sources, ...blocks},
      {tasks: sizeOf(blocks.grid), cost: 2 * sizeOf([...lines, rows, columns]) * (sizeOf(depths) + 8)},
    );
    return true;
  },
};
