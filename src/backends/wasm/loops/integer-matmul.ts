// The product of 8-bit integers, as the GEMM on words that each hold a few of them: four bytes where the target adds their
// products, and otherwise two halves. The left operand is unsigned and the right one signed, and zero points come off last:
//   Σ (a - p)(b - q) = Σ ab - p Σ b - q Σ (a - p)
// Word `i` of a row or a column of `n` words has its elements `i`, `i + n` and so on, so that no lane crosses another.
import type {Each} from '../../../core/contract.js';
import {sizeOf} from '../../../core/shapes.js';
import type {IntegerMatMulAttrs, IntegerMatMulInputs} from '../../../contracts/quantized.js';
import {isKnown, minus, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {bits, ints} from '../../../codegen/instructions.js';
import type {Expr} from '../../../codegen/ir.js';
import {INT32} from '../../../codegen/pointer.js';
import type {Target} from '../../../codegen/target.js';
import type {Address, Launcher, Operand, Routine} from '../launch.js';
import {computeWithEpilogue, emitEpilogue, type EpilogueVariant, planEpilogue} from './epilogue.js';
import {sumFold} from './folds.js';
import {plainGemm} from './gemm-layout.js';
import {type Arithmetic, emitBlock} from './gemm-tiles.js';
import {type Blocks, cutIntoTiles, emitBlocks, gainsByPrefetching} from './gemm.js';
import {emitPanel, panelWidth} from './packing.js';
import {partSize} from './parts.js';
import {longRow, planRows, type RowBlocks} from './rows.js';
import {targetForColumns} from './widths.js';

const SIGN = 128;

function perWordOf({hasByteDots}: Target): number {
  return hasByteDots ? 4 : 2;
}

/** The word of some elements, and their sum, once `shift` has been added to each. */
function narrow(fn: FunctionBuilder, shift: number, load: (part: number) => Expr): [word: Expr, sum: Expr] {
  const width = 32 / perWordOf(fn.target);
  const parts = Array.from({length: 32 / width}, (_, part) =>
    fn.let(shift ? ints.add(load(part), fn.ints(shift)) : load(part)),
  );
  const fields = parts.map((part, at) => ints.shiftLeft(bits.and(part, fn.ints(2 ** width - 1)), at * width));
  return [fields.reduce((a, b) => bits.or(a, b)), parts.reduce((a, b) => ints.add(a, b))];
}

function zeroPoint(fn: FunctionBuilder, shift: number, loaded: Expr | undefined): Expr {
  return fn.let(loaded ? ints.add(loaded, fn.ints(shift)) : fn.ints(shift));
}

/** Each row becomes `length` words, and then the sum of its elements less their zero point. */
const emitNarrowRows: Routine<{from: Address; zero?: Address; to: Address; blocks: RowBlocks}, number> = (
  fn,
  {from, zero, to, blocks: {rows, length, rowsPerTask}},
  shift,
) => {
  const perWord = perWordOf(fn.target);
  const point = zeroPoint(fn, shift, zero?.as(INT32).loadSplat());
  const excess = fn.let(ints.mul(point, ints.splat(times(length, perWord))));
  fn.tasks((task) => {
    const first = fn.let(times(task, rowsPerTask));
    fn.repeat(partSize(fn, rows, first, rowsPerTask), (row) => {
      const out = fn.cursor(to.at(times(plus(first, row), plus(length, 1))));
      const parts = Array.from({length: perWord}, (_, part) =>
        from.as(INT32).at(times(plus(times(plus(first, row), perWord), part), length)),
      );
      const total = longRow(fn, [out, ...parts], length).fold(
        sumFold('int32'),
        ([slot, ...sources]) => {
          const [word, sum] = narrow(fn, shift, (part) => sources[part].load());
          slot.store(word);
          return sum;
        },
        1,
      );
      out.at(length).store(ints.sub(total, excess), 1);
    });
  });
};

type PanelArguments = {from: Address; to: Address; words: number; columns: number; stride: number};

/** Each panel becomes `words` rows of words, and then one of its columns' sums. */
const emitNarrowPanels: Routine<PanelArguments, {shift: number; transposeB?: boolean}> = (
  fn,
  {from, to, words, columns, stride},
  {shift, transposeB},
) => {
  const width = panelWidth(fn.target);
  const [rowStride, columnStride] = transposeB ? [1, stride] : [stride, 1];
  fn.tasks((panel) =>
    emitPanel(fn, fn.let(minus(columns, times(panel, width))), (vectors) => {
      const source = fn.cursor(from.as(INT32).at(times(panel, width, columnStride)));
      const packed = fn.cursor(to.at(times(panel, width, plus(words, 1))));
      const sums = vectors.map(() => fn.variable(fn.ints(0)));
      fn.sweep(packed, words, width, () => {
        vectors.forEach(([first, lanes], vector) => {
          const [word, sum] = narrow(fn, shift, (part) =>
            source
              .at(plus(times(first, columnStride), times(part, words, rowStride)))
              .load(lanes, columnStride),
          );
          packed.at(vector * fn.lanes).store(word);
          sums[vector].set(ints.add(sums[vector], sum));
        });
        source.advance(rowStride);
      });
      sums.forEach((sum, vector) => packed.at(vector * fn.lanes).store(sum));
    }),
  );
};

interface ProductVariant {
  epilogue: EpilogueVariant;
  /** What has been added to each operand. */
  shifts: number[];
  /** The step from one column's zero point to the next. */
  zeroStep: number;
  /** Set where code for any shape needs no tiles for a partial panel. */
  hasWholePanels: boolean;
}

const emitProduct: Routine<Blocks & {zeros: (Address | undefined)[]}, ProductVariant> = (
  fn,
  args,
  {epilogue, shifts, zeroStep, hasWholePanels},
) => {
  const {gemm, zeros} = args;
  gemm.depthStrides[0] = 1;
  [args.left, args.packed] = [args.left.as(INT32), args.packed.as(INT32)];
  const [aZero, bZero] = zeros.map((zero) => zero?.as(INT32));
  const finish: Arithmetic['finish'] = (sums, rows, panel, column, lanes) =>
    panel.forEach((columnSums, vector) => {
      const byColumn = fn.let(ints.mul(zeroPoint(fn, shifts[0], aZero?.loadSplat()), columnSums.load()));
      const loaded = bZero
        ?.at(times(plus(column, vector * fn.lanes), zeroStep))
        .load(lanes[vector], zeroStep);
      const point = (loaded || shifts[1]) && zeroPoint(fn, shifts[1], loaded);
      sums.forEach((line, row) => {
        const excess = point ? ints.add(byColumn, ints.mul(point, rows[row].loadSplat())) : byColumn;
        line[vector].set(ints.sub(line[vector], excess));
      });
    });
  const multiplyAdd = fn.target.hasByteDots
    ? ints.dotBytes
    : (a: Expr, b: Expr, sum: Expr): Expr => ints.add(ints.dotPairs(a, b), sum);
  emitBlocks(fn, args, emitEpilogue(fn, args.sources, epilogue), (block) =>
    emitBlock(
      fn,
      gemm,
      {...block, arithmetic: {multiplyAdd, finish}},
      gemm.rows,
      hasWholePanels && !isKnown(gemm.columns) ? panelWidth(fn.target) : gemm.columns,
    ),
  );
};

export function multiplyIntegers(
  launcher: Launcher,
  {a, b, aZero, bZero}: Each<IntegerMatMulInputs, Operand>,
  {isSignedA, isSignedB, transposeB}: IntegerMatMulAttrs,
  out: Operand,
): void {
  const [depth, columns] = [a, out].map(({shape}) => shape.at(-1) as number);
  const rows = sizeOf(a.shape) / depth;
  const words = depth / perWordOf(launcher.target);
  const shifts = [isSignedA ? SIGN : 0, isSignedB ? 0 : -SIGN];

  const left = launcher.scratch(rows * (words + 1));
  const {blocks, ...work} = planRows(launcher, rows, words);
  launcher.launch(
    emitNarrowRows,
    shifts[0],
    {from: a, zero: aZero, to: left, blocks},
    {...work, cost: 4 * rows * depth},
  );

  const target = targetForColumns(launcher.target, columns);
  const panels = Math.ceil(columns / panelWidth(target));
  const size = panels * panelWidth(target) * (words + 1);
  const variant = {shift: shifts[1], transposeB};
  const packed = launcher.derived(b, JSON.stringify([target.name, b.shape, variant]), size, (to, setup) =>
    setup.launch(
      emitNarrowPanels,
      variant,
      {from: b, to, words, columns, stride: b.shape[1]},
      {target, tasks: panels, cost: 4 * depth * columns},
    ),
  );

  const prefetches = gainsByPrefetching(target, rows, words * columns);
  const tiles = cutIntoTiles(plainGemm(rows, words, columns, words + 1), target, prefetches);
  computeWithEpilogue(launcher, out, true, (result) => {
    const [sources, epilogue] = planEpilogue(result);
    const allRows = prefetches ? rows : undefined;
    launcher.launch(
      emitProduct,
      {
        epilogue,
        shifts,
        zeroStep: bZero && sizeOf(bZero.shape) > 1 ? 1 : 0,
        hasWholePanels: columns % panelWidth(target) === 0,
      },
      {
        left,
        packed,
        packedSize: 0,
        depth: words + 1,
        allRows,
        out: result,
        sources,
        zeros: [aZero, bZero],
        ...tiles,
      },
      {
        target,
        specializesWhenHot: true,
        tasks: sizeOf(tiles.grid),
        cost: Math.max(rows, target.tile.rows) * columns * (words + 8),
      },
    );
  });
}
