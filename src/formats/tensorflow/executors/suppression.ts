import {fail} from '../../../core/errors.js';
import {checkShape, showShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor1D, Tensor2D} from '../../../core/types.js';
import {scalar, tensor, tensor1d} from '../../../ops/creation.js';
import {
  nonMaxSuppression,
  nonMaxSuppressionPadded,
  nonMaxSuppressionWithScore,
} from '../../../ops/image/suppression.js';
import {pad} from '../../../ops/padding.js';
import {number, numbers, valuesOf} from '../../../graph/values.js';
import {eager, everyInput, type Executor} from '../executor.js';

/** The arguments that all versions of non-maximum suppression share. */
function suppression([boxes, scores, limit, overlap, lowest]: Tensor[]): [
  Tensor2D,
  Tensor1D,
  number,
  number,
  number,
] {
  return [
    boxes as Tensor2D,
    scores as Tensor1D,
    number(limit),
    number(overlap),
    lowest ? number(lowest) : -Infinity,
  ];
}

export const NonMaxSuppressionV2 = eager(everyInput, (inputs) => nonMaxSuppression(...suppression(inputs)));
export const NonMaxSuppressionV3: Executor = NonMaxSuppressionV2;

export const NonMaxSuppressionV4 = eager(everyInput, (inputs, {pad_to_max_output_size = false}) => {
  const {selectedIndices, validOutputs} = nonMaxSuppressionPadded(
    ...suppression(inputs),
    pad_to_max_output_size,
  );
  return [selectedIndices, validOutputs];
});

export const NonMaxSuppressionV5 = eager(everyInput, (inputs, {pad_to_max_output_size}) => {
  const {selectedIndices, selectedScores} = nonMaxSuppressionWithScore(
    ...suppression(inputs),
    number(inputs[5]),
  );
  const count = selectedIndices.size;
  const padded = (x: Tensor): Tensor =>
    pad_to_max_output_size ? pad(x, [[0, number(inputs[2]) - count]]) : x;
  return [padded(selectedIndices), padded(selectedScores), scalar(count, 'int32')];
});

export const NonMaxSuppression = eager(everyInput, (inputs, {iou_threshold = 0.5}) =>
  nonMaxSuppression(...suppression([...inputs, scalar(iou_threshold)])),
);

export const NonMaxSuppressionWithOverlaps = eager(everyInput, (inputs) => {
  const [overlaps, scores, limit, most, lowest] = suppression(inputs);
  if (`${overlaps.shape}` !== `${[scores.size, scores.size]}`)
    fail(
      `the overlaps ${showShape(overlaps.shape)} must be a square with a row for each of ${scores.size} scores.`,
    );
  const [matrix, values] = [valuesOf(overlaps), valuesOf(scores)];
  const kept: number[] = [];
  for (const box of [...values.keys()]
    .filter((box) => values[box] > lowest)
    .sort((a, b) => values[b] - values[a])) {
    if (kept.length < limit && kept.every((other) => !(matrix[box * values.length + other] > most)))
      kept.push(box);
  }
  return tensor1d(kept, 'int32');
});

interface Detection {
  box: number[];
  score: number;
  label: number;
}

/** The boxes of one class that are kept. `settings` are the limit and the two thresholds. */
function detect(
  boxAt: (box: number) => number[],
  scores: number[],
  label: number,
  [limit, overlap, lowest]: number[],
): Detection[] {
  const candidates = [...scores.keys()].filter((box) => scores[box] > lowest);
  if (candidates.length === 0) return [];
  const kept = nonMaxSuppression(
    candidates.map(boxAt),
    candidates.map((box) => scores[box]),
    limit,
    overlap,
  );
  return numbers(kept).map((at) => ({box: boxAt(candidates[at]), score: scores[candidates[at]], label}));
}

/** Suppresses within each class of each image, and then keeps the best of all classes. Classes may share their boxes. */
export const CombinedNonMaxSuppression = eager(
  everyInput,
  ([boxes, scores, ...rest], {pad_per_class, clip_boxes = true}) => {
    const [perClass, total, overlap, lowest] = rest.map(number);
    const [batch, count, classes] = scores.shape;
    const kinds = boxes.shape[2] === 1 ? 1 : classes;
    if (scores.rank !== 3 || `${boxes.shape}` !== `${[batch, count, kinds, 4]}`)
      fail(`the boxes ${showShape(boxes.shape)} do not fit the scores ${showShape(scores.shape)}.`);
    if (!(perClass > 0 && total > 0)) fail(`the limits must be above 0, but are ${perClass} and ${total}.`);
    const rows = pad_per_class ? Math.min(total, perClass * classes) : total;
    const [corners, values] = [valuesOf(boxes), valuesOf(scores)];
    const [outBoxes, outScores, outLabels] = [4, 1, 1].map(
      (width) => new Float32Array(checkShape([batch, rows, width])),
    );
    const counts = Array.from({length: batch}, (_, image) => {
      const best = Array.from({length: classes}, (_, label) => {
        const boxAt = (box: number, at = 4 * ((image * count + box) * kinds + (label % kinds))): number[] => [
          ...corners.subarray(at, at + 4),
        ];
        const own = Array.from({length: count}, (_, box) => values[(image * count + box) * classes + label]);
        return detect((box) => boxAt(box), own, label, [perClass, overlap, lowest]);
      })
        .flat()
        .sort((a, b) => b.score - a.score)
        .slice(0, rows);
      best.forEach(({box, score, label}, place) => {
        const row = image * rows + place;
        outBoxes.set(clip_boxes ? box.map((side) => Math.min(Math.max(side, 0), 1)) : box, 4 * row);
        [outScores[row], outLabels[row]] = [score, label];
      });
      return best.length;
    });
    return [
      tensor(outBoxes, [batch, rows, 4]),
      tensor(outScores, [batch, rows]),
      tensor(outLabels, [batch, rows]),
      tensor1d(counts, 'int32'),
    ];
  },
);
