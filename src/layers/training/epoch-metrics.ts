// Metrics that are no mean over examples. Each batch gives sums, and the value comes from the sums of all batches.
import {fail} from '../../core/errors.js';
import type {Tensor1D} from '../../core/types.js';
import {sigmoid} from '../../ops/activation.js';
import {add, mul, sub} from '../../ops/arithmetic.js';
import {scalar, tensor1d} from '../../ops/creation.js';
import {onesLike} from '../../ops/filling.js';
import {gather} from '../../ops/gathering.js';
import {stack} from '../../ops/joining.js';
import {notEqual} from '../../ops/logic.js';
import {square} from '../../ops/math.js';
import {sum} from '../../ops/reduction.js';
import {lowerBound} from '../../ops/searching.js';
import {unsortedSegmentSum} from '../../ops/segments.js';
import {refuse} from '../engine/options.js';
import {axesFrom, listOf} from '../engine/types.js';
import {type LossOrMetricFn, measure, type Sums} from './losses.js';

/** The true and false positives and negatives at one threshold. */
interface Confusion {
  tp: number;
  fp: number;
  fn: number;
  tn: number;
}

/** By itself, such a metric gives its value for one batch. */
function fromSums(name: string, sums: Sums): LossOrMetricFn {
  const alone = measure(name, (yTrue, yPred) =>
    scalar(sums.result([...sums.of(yTrue, yPred, onesLike(yPred)).dataSync()])),
  );
  return Object.assign(alone, {sums});
}

function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

export function rootMeanSquaredError(): LossOrMetricFn {
  return fromSums('rootMeanSquaredError', {
    length: 2,
    of: (yTrue, yPred, weights) => stack([sum(mul(square(sub(yPred, yTrue)), weights)), sum(weights)]),
    result: ([squares, count]) => Math.sqrt(ratio(squares, count)),
  });
}

interface Counting {
  fromLogits?: boolean;
  /** Counts only this place of the last axis. */
  classId?: number | null;
}

/** Counts the targets that are and are not 0 between each two thresholds, which rise. */
function confusing(
  name: string,
  thresholds: number[],
  {fromLogits, classId}: Counting,
  result: (counts: Confusion[]) => number,
): LossOrMetricFn {
  const bins = thresholds.length + 1;
  return fromSums(name, {
    length: 2 * bins,
    of(...all) {
      const [yTrue, scores, weights] = all.map((x) =>
        (classId == null ? x : gather(x, [classId], -1)).flatten(),
      );
      const passed = lowerBound(tensor1d(thresholds), fromLogits ? sigmoid(scores) : scores);
      return unsortedSegmentSum(
        weights,
        add<Tensor1D>(passed, mul(notEqual(yTrue, 0).cast('int32'), scalar(bins, 'int32'))),
        2 * bins,
      );
    },
    result(sums) {
      const total = (start: number): number => sums.slice(start, start + bins).reduce((a, b) => a + b);
      const [negatives, positives] = [total(0), total(bins)];
      let [tn, fn] = [0, 0];
      return result(
        thresholds.map((_, at) => {
          [tn, fn] = [tn + sums[at], fn + sums[bins + at]];
          return {tp: positives - fn, fp: negatives - tn, fn, tn};
        }),
      );
    },
  });
}

export const AT_A_THRESHOLD = {
  Precision: ({tp, fp}: Confusion): number => ratio(tp, tp + fp),
  Recall: ({tp, fn}: Confusion): number => ratio(tp, tp + fn),
  TruePositives: ({tp}: Confusion): number => tp,
  FalsePositives: ({fp}: Confusion): number => fp,
  TrueNegatives: ({tn}: Confusion): number => tn,
  FalseNegatives: ({fn}: Confusion): number => fn,
};

export function atThreshold(
  name: keyof typeof AT_A_THRESHOLD,
  options: Counting & {thresholds: number | number[] | null},
): LossOrMetricFn {
  const thresholds = listOf(options.thresholds ?? 0.5);
  if (thresholds.length !== 1) fail('it takes one threshold. For several, give a metric for each.');
  return confusing(name, thresholds, options, ([counts]) => AT_A_THRESHOLD[name](counts));
}

/** The area under the curve of precision between two thresholds, as Davis and Goadrich interpolate it. */
function precisionArea(low: Confusion, high: Confusion): number {
  const [many, few] = [low.tp + low.fp, high.tp + high.fp];
  const slope = ratio(low.tp - high.tp, many - few);
  const growth = few > 0 ? Math.log(many / few) : 0;
  return ratio(slope * (low.tp - high.tp + (high.tp - slope * few) * growth), high.tp + high.fn);
}

export function areaUnderCurve(
  options: Counting & {curve: string; numThresholds: number; thresholds: number[] | null},
): LossOrMetricFn {
  const {curve, numThresholds: count} = options;
  if (!/^(roc|pr)$/i.test(curve)) refuse('curve', "'ROC' or 'PR'", curve);
  if (!(Number.isInteger(count) && count > 1 && count <= 2 ** 16))
    refuse('numThresholds', 'from 2 to 65536', count);
  const inner =
    options.thresholds?.toSorted((a, b) => a - b) ?? axesFrom(1, count - 1).map((at) => at / (count - 1));
  const area = /pr/i.test(curve)
    ? precisionArea
    : (low: Confusion, high: Confusion): number =>
        ratio(low.fp - high.fp, low.fp + low.tn) * ratio(low.tp + high.tp, 2 * (low.tp + low.fn));
  return confusing('auc', [-Infinity, ...inner, Infinity], options, (counts) =>
    counts.slice(1).reduce((total, high, at) => total + area(counts[at], high), 0),
  );
}
