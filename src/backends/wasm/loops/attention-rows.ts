// Attention for one query at a time, as in a decoder's step. Lanes run along a head, whose size is whole vectors.
import {lesser, minus, plus, times} from '../../../codegen/dims.js';
import {floats, multiplyAdd} from '../../../codegen/instructions.js';
import {transposeLanes} from '../../../codegen/lanes.js';
import type {Routine} from '../launch.js';
import {
  type AttentionArguments,
  type AttentionVariant,
  forEachHead,
  LEAST_SCORE,
  normalizerOf,
} from './attention-layout.js';
import {greatestFold, sumFold} from './folds.js';
import {cover} from './parts.js';
import {longRow} from './rows.js';
import {weightOf} from './softmax.js';

/** The vectors of the output that are summed at once. */
const SUMS = 8;

/** Its workspace is a row of scores. */
export const emitQueries: Routine<AttentionArguments, AttentionVariant> = (fn, args, variant) => {
  const {size, valueSize, pitches, splatsBias} = variant;
  forEachHead(fn, args, variant, 1, ({query, key, value, output, bias, firstKey, endKey}) => {
    const keys = fn.let(minus(endKey, firstKey));
    fn.vectors(keys, (first, count) => {
      const start = fn.let(plus(firstKey, first));
      const sums = fn.eachLane(() => fn.variable(fn.floats(0)));
      const rows = fn.cursor(key.at(times(start, pitches[1])));
      const last = fn.let(minus(count, 1));
      fn.range(0, size, fn.lanes, (at) => {
        const part = fn.let(floats.mul(query.at(at).load(), args.scale));
        sums.forEach((sum, row) =>
          sum.set(multiplyAdd(part, rows.at(times(lesser(row, last), pitches[1])).load(), sum)),
        );
        rows.advance(fn.lanes);
      });
      const [scores] = transposeLanes(fn, sums, floats.add);
      const added = splatsBias ? bias?.loadSplat() : bias?.at(start).load(count);
      fn.workspace.at(first).store(added ? floats.add(scores, added) : scores);
    });

    const row = longRow(fn, [fn.workspace], keys);
    const found = row.fold(greatestFold('float32'), ([score]) => score.load(), 1);
    const greatest = fn.let(floats.max(found, fn.floats(LEAST_SCORE)));
    const total = row.fold(
      sumFold('float32'),
      ([score]) => {
        const weight = weightOf(fn, score.load(), greatest);
        score.store(weight);
        return weight;
      },
      1,
    );
    const factor = normalizerOf(fn, total, variant);

    cover(fn, valueSize, valueSize, SUMS * fn.lanes, (first, count) => {
      const sums = Array.from({length: (count as number) / fn.lanes}, () => fn.variable(fn.floats(0)));
      const [rows, weights] = [value.at(plus(times(firstKey, pitches[2]), first)), fn.workspace].map((each) =>
        fn.cursor(each),
      );
      fn.sweep(weights, keys, 1, () => {
        const weight = fn.let(weights.loadSplat());
        sums.forEach((sum, at) => sum.set(multiplyAdd(weight, rows.at(at * fn.lanes).load(), sum)));
        rows.advance(pitches[2]);
      });
      sums.forEach((sum, at) => output.at(plus(first, at * fn.lanes)).store(floats.mul(sum, factor)));
    });
  });
};
