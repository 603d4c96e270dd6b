// A product with a few columns would leave most lanes idle. Here lanes run along the depth, and then down the rows.
import {sizeOf} from '../../../core/shapes.js';
import {lesser, minus, plus, times} from '../../../codegen/dims.js';
import {floats, multiplyAdd} from '../../../codegen/instructions.js';
import {transposeLanes} from '../../../codegen/lanes.js';
import {HAS_MACHINE_CODE} from '../../../codegen/target.js';
import type {Routine, Shortcut} from '../launch.js';
import {emitEpilogue, type EpilogueVariant, planEpilogue} from '../loops/epilogue.js';
import {isLongSum} from '../loops/long-sums.js';
import {cover} from '../loops/parts.js';
import {emitDepth} from '../loops/gemm-tiles.js';
import {type Blocks, cutIntoBlocks, emitBlocks} from '../loops/gemm.js';
import {pack, packedSize} from '../loops/packing.js';
import {widest} from '../loops/widths.js';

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
        const [total] = transposeLanes(fn, sums, floats.add);
        const element = fn.let(plus(block.element, times(row, outRowStride), column));
        block.out
          .at(element)
          .store(block.siteAt(column, element).apply(total, 0, 0, rows), rows, outRowStride);
      }),
    ),
  );
};

/** Products with a few columns, such as a mask's last layer. */
export const narrowShortcut: Shortcut = {
  gemm(launcher, left, right, out, gemm) {
    const {columns, depths, depthStrides, lines, rows} = gemm;
    const run = depths.at(-1) as number;
    const depth = sizeOf(depths);
    const target = widest(launcher.target, (lanes) => run % lanes === 0 && lanes < 2 * rows);
    const {lanes} = target;
    // Each result costs its share of the depth, and then of adding up the lanes and storing them apart.
    const pays =
      HAS_MACHINE_CODE && target.load
        ? columns * (depth / lanes + 5) * Math.max(1, lanes / rows) < 0.7 * depth
        : columns <= 2;
    if (!pays || depthStrides.at(-1) !== 1 || run % lanes !== 0) return false;
    const [sources, epilogue] = planEpilogue(out, false);
    if (epilogue.spreads.some(Array.isArray)) return false;
    const blocks = cutIntoBlocks(gemm, columns, lanes);
    launcher.launch(
      emitNarrow,
      {epilogue, isLong: isLongSum(depth / lanes)},
      {
        left,
        packed: pack(launcher, right, target, 1),
        packedSize: packedSize(right, 1),
        depth,
        out,
        sources,
        ...blocks,
      },
      {target, tasks: sizeOf(blocks.grid), cost: 2 * sizeOf([...lines, rows, columns]) * (depth + 8)},
    );
    return true;
  },
};
