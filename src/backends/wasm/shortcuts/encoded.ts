// Products whose weights stay encoded. A few rows are bound by reading the weights, and widen them in registers. More
// rows share a panel that each task widens once.
import {sizeOf} from '../../../core/shapes.js';
import {minus, plus, quotient, times} from '../../../codegen/dims.js';
import {bitsOfFloat, type FunctionBuilder} from '../../../codegen/function-builder.js';
import {cast, floats, ints, multiplyAdd} from '../../../codegen/instructions.js';
import type {Expr} from '../../../codegen/ir.js';
import {INT32, type Local} from '../../../codegen/pointer.js';
import {HAS_MACHINE_CODE} from '../../../codegen/target.js';
import {packPanels, type PanelLayout, panelLayout, wordsPerColumn} from '../../encoded/panels.js';
import type {Routine, Seen, Shortcut} from '../launch.js';
import {emitEpilogue, type EpilogueVariant, planEpilogue} from '../loops/epilogue.js';
import {type Block, emitBlock} from '../loops/gemm-tiles.js';
import {type Blocks, emitBlocks} from '../loops/gemm.js';
import {isLongSum} from '../loops/long-sums.js';
import {panelWidth, vectorOffsets} from '../loops/packing.js';
import {evenPart, roundUp} from '../loops/parts.js';
import {targetForColumns} from '../loops/widths.js';

/** Up to this many rows each widen the weights for themselves. */
const FEW_ROWS = 5;
/** The rows of a task, among which the cost of widening its panel is lost. */
const TASK_ROWS = 256;
/** How far ahead of a row's reading the weights are fetched, in words. */
const AHEAD = 1024;
const CACHE_LINE = 16;

type Variant = Pick<PanelLayout, 'bits' | 'block' | 'hasOffsets'> & {epilogue: EpilogueVariant};

/** The weights of a stretch of the depth are `level * scale + offset`. */
interface Stretch {
  scales?: Expr[];
  offsets?: Expr[];
  /** Emits a loop over its steps. One pass has several, so `visit` is also told which of them it is. */
  forEach(visit: (levels: Expr[], step: number) => void, after: (steps: number) => void): void;
}

/** One of the signed fields of each word, as a float. */
function levelOf(fn: FunctionBuilder, word: Expr, bits: number, field: number): Expr {
  if (HAS_MACHINE_CODE && fn.target.load && fn.lanes === 16 && bits === 4) {
    const table = fn.constant((lane) => bitsOfFloat((lane << (32 - bits)) >> (32 - bits)));
    return floats.lookUp(cast(table, 'floats'), field ? ints.shiftRight(word, bits * field) : word);
  }
  const above = 32 - bits * (field + 1);
  return floats.fromInts(ints.shiftRight(above ? ints.shiftLeft(word, above) : word, 32 - bits));
}

function forEachStretch(
  fn: FunctionBuilder,
  {packed, packedSize, depth}: Seen<Blocks>,
  {firstColumn}: Block,
  {bits, block, hasOffsets}: Variant,
  body: (stretch: Stretch) => void,
): void {
  const width = panelWidth(fn.target);
  const perWord = 32 / bits;
  const words = fn.cursor(packed.at(times(quotient(firstColumn, width), packedSize)));
  const fetchAhead = (count: number): void => {
    for (let line = 0; fn.target.load && line < count; line += CACHE_LINE) words.at(AHEAD + line).prefetch();
  };
  const nextRow = (): Expr[] => {
    fetchAhead(width);
    const row = vectorOffsets(fn).map((offset) => fn.let(words.at(offset).load()));
    words.advance(width);
    return row;
  };
  if (!block) {
    return body({
      forEach: (visit, after) =>
        fn.sweep(words, depth, width / 2, () => {
          fetchAhead(width / 2);
          visit(
            vectorOffsets(fn).map((offset) => fn.let(words.at(offset / 2).loadHalves())),
            0,
          );
          after(1);
        }),
    });
  }
  fn.range(0, depth, block, () =>
    body({
      scales: nextRow(),
      offsets: hasOffsets ? nextRow() : undefined,
      forEach: (visit, after) =>
        fn.sweep(words, block / perWord, width, () => {
          fetchAhead(width);
          const row = vectorOffsets(fn).map((offset) => fn.let(words.as(INT32).at(offset).load()));
          for (let step = 0; step < perWord; step++)
            visit(
              row.map((word) => levelOf(fn, word, bits, step)),
              step,
            );
          after(perWord);
        }),
    }),
  );
}

const emitRow: Routine<Blocks, Variant> = (fn, args, variant) => {
  const zeros = (): Local[] => vectorOffsets(fn).map(() => fn.variable(fn.floats(0)));
  emitBlocks(fn, args, emitEpilogue(fn, args.sources, variant.epilogue), (block) => {
    const left = fn.cursor(block.left);
    const totals = zeros();
    forEachStretch(fn, args, block, variant, ({scales, offsets, forEach}) => {
      // Two sets of sums hide the latency of an add.
      const sums = [zeros(), zeros()];
      const inputs = fn.variable(fn.floats(0));
      forEach(
        (levels, step) => {
          const input = fn.let(left.at(step).loadSplat());
          sums[step % 2].forEach((sum, vector) => sum.set(multiplyAdd(input, levels[vector], sum)));
          if (offsets) inputs.set(floats.add(inputs, input));
        },
        (steps) => left.advance(steps),
      );
      totals.forEach((total, vector) => {
        const sum = floats.add(sums[0][vector], sums[1][vector]);
        total.set(scales ? multiplyAdd(sum, scales[vector], total) : sum);
        if (offsets) total.set(multiplyAdd(inputs, offsets[vector], total));
      });
    });
    totals.forEach((total, vector) => fn.workspace.at(vector * fn.lanes).store(total));
    const element = fn.let(plus(block.element, block.firstColumn));
    const site = block.siteAt(block.firstColumn, element);
    fn.vectors(block.columns, (first, lanes) =>
      block.out
        .at(plus(element, first))
        .store(site.apply(fn.let(fn.workspace.at(first).load()), first, 0, lanes), lanes),
    );
  });
};

const emitRows: Routine<Blocks, Variant> = (fn, args, variant) => {
  const {gemm, depth} = args;
  gemm.depthStrides[0] = 1;
  const width = panelWidth(fn.target);
  emitBlocks(fn, args, emitEpilogue(fn, args.sources, variant.epilogue), (block) => {
    const widened = fn.cursor(fn.workspace);
    forEachStretch(fn, args, block, variant, ({scales, offsets, forEach}) =>
      forEach(
        (levels, step) =>
          levels.forEach((level, vector) => {
            const scaled = (scale: Expr): Expr =>
              offsets ? multiplyAdd(level, scale, offsets[vector]) : floats.mul(level, scale);
            widened.at(step * width + vector * fn.lanes).store(scales ? scaled(scales[vector]) : level);
          }),
        (steps) => widened.advance(steps * width),
      ),
    );
    // The tiles look for their panel after those of the earlier columns.
    const packed = fn.cursor(fn.workspace.at(minus(0, times(block.firstColumn, depth))));
    emitBlock(fn, gemm, {...block, packed}, gemm.rows, gemm.columns);
  });
};

/** Matrix products with large weights of float16 or of levels. */
export const encodedShortcut: Shortcut = {
  gemm(launcher, left, {source, columnStride}, out, gemm) {
    const {rows, columns, lines, depths, depthStrides} = gemm;
    const [depth] = depths;
    const isPlain = source.shape.length === 2 && depthStrides[0] === 1 && !isLongSum(depth);
    const layout =
      isPlain && source.form && panelLayout(source.form, {depth, columns, isTransposed: columnStride > 1});
    // wasm takes longer to widen float16 than to read float32.
    if (!layout || (!layout.block && !launcher.target.load)) return false;
    const target = targetForColumns(launcher.target, columns);
    const width = panelWidth(target);
    const size = roundUp(columns, width) * wordsPerColumn(layout);
    const packed = launcher.derived(source, JSON.stringify([layout, width]), size, (to, setup) =>
      setup.onHost(source, [to], (weight, {ints: words}, [at]) =>
        packPanels(weight, layout, width, words.subarray(at, at + size)),
      ),
    );
    const isFew = rows <= FEW_ROWS;
    const blockRows = isFew ? 1 : evenPart(rows, TASK_ROWS, target.tile.rows);
    const grid = [Math.ceil(columns / width), ...lines, Math.ceil(rows / blockRows)];
    const [sources, epilogue] = planEpilogue(out, !isFew);
    const {bits, block, hasOffsets} = layout;
    launcher.launch(
      isFew ? emitRow : emitRows,
      {bits, block, hasOffsets, epilogue},
      {
        left,
        packed,
        packedSize: width * wordsPerColumn(layout),
        depth,
        out,
        sources,
        gemm,
        grid,
        blockRows,
        blockColumns: width,
      },
      {
        target,
        specializesWhenHot: true,
        tasks: sizeOf(grid),
        cost: sizeOf(lines) * (rows + 3) * columns * depth,
        workspace: isFew ? width : width * depth,
      },
    );
    return true;
  },
};
