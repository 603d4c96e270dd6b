// Attention with a query in each lane. Keys and values are then the left operands of two products and are read where they
// lie, and the softmax needs no sum across lanes. Keys come in chunks, so no more scores are stored than one chunk's.
import {isLess, lesser, minus, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {bits, floats, ints, multiplyAdd} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import {laneNumbers, transposeLanes} from '../../../codegen/lanes.js';
import type {Local, Pointer} from '../../../codegen/pointer.js';
import type {Routine} from '../launch.js';
import {
  type AttentionArguments,
  type AttentionVariant,
  forEachHead,
  LEAST_SCORE,
  normalizerOf,
} from './attention-layout.js';
import {panelWidth, vectorOffsets} from './packing.js';
import {cover} from './parts.js';
import {weightOf} from './softmax.js';

/** A chunk's scores stay in the first cache, and its keys are a whole number of tiles of any height. */
const CHUNK = 72;
const TALLEST_TILE = 8;

/** The rows of a task's workspace, each as wide as a panel. */
export function workspaceRows({size, valueSize}: AttentionVariant): number {
  return size + valueSize + CHUNK;
}

/** Adds to each row of `sums` the rows of a panel, times that row's elements of `left`. */
function accumulate(
  fn: FunctionBuilder,
  sums: Local[][],
  left: Pointer,
  [rowStride, depthStride]: number[],
  panel: Pointer,
  depth: Dim,
): void {
  const [inputs, weights] = [fn.cursor(left), fn.cursor(panel)];
  fn.sweep(weights, depth, panelWidth(fn.target), () => {
    const vectors = vectorOffsets(fn).map((offset) => fn.let(weights.at(offset).load()));
    sums.forEach((line, row) => {
      const input = fn.let(inputs.at(row * rowStride).loadSplat());
      line.forEach((sum, vector) => sum.set(multiplyAdd(input, vectors[vector], sum)));
    });
    inputs.advance(depthStride);
  });
}

/** Emits `body` for each square of a panel that has `size` rows: with its first query, its first row and its rows. */
function forEachSquare(
  fn: FunctionBuilder,
  queries: Dim,
  size: number,
  body: (query: Dim, first: Dim, count: number) => void,
): void {
  fn.range(0, queries, fn.lanes, (query) =>
    cover(fn, size, size, fn.lanes, (first, count) => body(query, first, count as number)),
  );
}

export const emitPanels: Routine<AttentionArguments, AttentionVariant> = (fn, args, variant) => {
  const {size, valueSize, pitches, splatsBias} = variant;
  const width = panelWidth(fn.target);
  const height = Math.min(fn.target.tile.rows, TALLEST_TILE);
  const offsets = vectorOffsets(fn);
  const [queries, outputs, scores] = [0, size, size + valueSize].map((row) => fn.workspace.at(row * width));
  const tileOf = (rows: number, initial: (row: number, vector: number) => Expr): Local[][] =>
    Array.from({length: rows}, (_, row) => offsets.map((__, vector) => fn.variable(initial(row, vector))));
  const cell = (panel: Pointer, row: number, vector: number): Pointer =>
    panel.at(row * width + offsets[vector]);

  forEachHead(fn, args, variant, width, (task) => {
    const lastQuery = fn.let(minus(task.queries, 1));
    forEachSquare(fn, width, size, (query, first, count) => {
      const from = fn.cursor(task.query.at(first));
      const rows = fn.eachLane((lane) =>
        fn.let(from.at(times(lesser(fn.let(plus(query, lane)), lastQuery), pitches[0])).load(count)),
      );
      const to = fn.cursor(queries.at(plus(times(first, width), query)));
      transposeLanes(fn, rows)
        .slice(0, count)
        .forEach((column, row) => to.at(row * width).store(floats.mul(column, args.scale)));
    });
    fn.range(0, valueSize * width, fn.lanes, (at) => outputs.at(at).store(fn.floats(0)));
    const [greatest, totals] = tileOf(2, (row) => fn.floats(row ? 0 : LEAST_SCORE));

    /** A score with its bias, or minus infinity where the key is hidden. */
    const biased = (sum: Expr, key: Dim, vector: number): Expr => {
      const {bias, causal} = args;
      const added = bias && task.bias?.at(times(key, bias.keyStride));
      const score = added
        ? floats.add(sum, splatsBias ? added.loadSplat() : added.at(offsets[vector]).load())
        : sum;
      if (!causal) return fn.let(score);
      const firstAge = minus(plus(task.firstQuery, causal.offset, offsets[vector]), key);
      const age = fn.let(ints.add(ints.splat(firstAge), laneNumbers(fn)));
      const isSeen = bits.and(ints.less(fn.ints(-1), age), ints.less(age, ints.splat(causal.window)));
      return fn.let(bits.select(score, fn.floats(-Infinity), isSeen));
    };

    fn.range(task.firstKey, task.endKey, CHUNK, (firstKey) => {
      const keys = fn.let(lesser(CHUNK, minus(task.endKey, firstKey)));
      const score = (first: Dim, rows: number): void => {
        const sums = tileOf(rows, () => fn.floats(0));
        const key = fn.let(plus(firstKey, first));
        accumulate(fn, sums, task.key.at(times(key, pitches[1])), [pitches[1], 1], queries, size);
        const to = fn.cursor(scores.at(times(first, width)));
        sums.forEach((line, row) =>
          line.forEach((sum, vector) => {
            const result = biased(sum, plus(key, row), vector);
            cell(to, row, vector).store(result);
            greatest[vector].set(floats.max(greatest[vector], result));
          }),
        );
      };
      const earlier = greatest.map((each) => fn.let(each));
      fn.groups(keys, height, (first, rows) =>
        rows === height ? score(first, height) : fn.repeat(rows, (row) => score(fn.let(plus(first, row)), 1)),
      );

      // What the earlier chunks have added was weighted against a smaller greatest score.
      const decays = greatest.map((each, vector) => weightOf(fn, earlier[vector], each));
      totals.forEach((total, vector) => total.set(floats.mul(total, decays[vector])));
      const row = fn.cursor(scores);
      fn.sweep(row, keys, width, () =>
        totals.forEach((total, vector) => {
          const weight = weightOf(fn, cell(row, 0, vector).load(), greatest[vector]);
          cell(row, 0, vector).store(weight);
          total.set(floats.add(total, weight));
        }),
      );
      const rows = Math.ceil(valueSize / Math.ceil(valueSize / height));
      cover(fn, valueSize, valueSize, rows, (first, count) => {
        const kept = fn.cursor(outputs.at(times(first, width)));
        const sums = tileOf(count as number, (at, vector) =>
          floats.mul(cell(kept, at, vector).load(), decays[vector]),
        );
        accumulate(
          fn,
          sums,
          task.value.at(plus(times(firstKey, pitches[2]), first)),
          [1, pitches[2]],
          scores,
          keys,
        );
        sums.forEach((line, at) => line.forEach((sum, vector) => cell(kept, at, vector).store(sum)));
      });
    });

    totals.forEach((total, vector) => cell(scores, 0, vector).store(normalizerOf(fn, total, variant)));
    forEachSquare(fn, task.queries, valueSize, (query, first, count) => {
      const [from, factor] = [
        fn.cursor(outputs.at(plus(times(first, width), query))),
        fn.let(scores.at(query).load()),
      ];
      const columns = fn.eachLane((row) =>
        fn.let(floats.mul(cell(from, Math.min(row, count - 1), 0).load(), factor)),
      );
      const to = fn.cursor(task.output.at(plus(times(query, pitches[3]), first)));
      const left = fn.let(minus(task.queries, query));
      transposeLanes(fn, columns).forEach((result, lane) =>
        fn.when(isLess(lane, left), () => to.at(lane * pitches[3]).store(result, count)),
      );
    });
  });
};
