import {fail} from '../../../core/errors.js';
import {checkLimit, showShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {number, numbers, valuesOf} from '../../../graph/values.js';
import {scalar, tensor} from '../../../ops/creation.js';
import {nonMaxSuppression, nonMaxSuppressionWithScore} from '../../../ops/image/suppression.js';
import {fitLastAxis} from '../../../ops/signal/last-axis.js';
import {customOptions} from '../custom-options.js';
import {eager, everyInput} from '../executor.js';

/** The chosen indices and their scores, both padded with zeros to the limit, and their count. */
function suppress([boxes, scores, ...rest]: Tensor[]): Tensor[] {
  const [limit, overlap, lowest, sigma] = rest.map(number);
  const {selectedIndices, selectedScores} = nonMaxSuppressionWithScore(
    boxes as never,
    scores as never,
    limit,
    overlap,
    lowest,
    sigma,
  );
  return [
    fitLastAxis(selectedIndices, limit),
    fitLastAxis(selectedScores, limit),
    scalar(selectedIndices.size, 'int32'),
  ];
}

export const NON_MAX_SUPPRESSION_V4 = eager(everyInput, (inputs) =>
  suppress(inputs).filter((_, at) => at !== 1),
);
export const NON_MAX_SUPPRESSION_V5 = eager(everyInput, (inputs) => suppress(inputs));

interface Detection {
  box: number;
  label: number;
  score: number;
}

/** The end of the object detection API's SSD models. It gives boxes, classes, scores and their count. */
export const TFLite_Detection_PostProcess = eager(everyInput, ([encodings, predictions, anchors], attrs) => {
  const option = customOptions(attrs);
  const [count, depth] = encodings.shape.slice(1);
  const [limit, perBox, classes] = ['max_detections', 'max_classes_per_detection', 'num_classes'].map(
    (name) => option(name),
  );
  // A first column of scores is that of the background.
  const background = (predictions.shape[2] as number) - classes;
  if (!(
    encodings.shape[0] === 1 &&
    depth >= 4 &&
    predictions.size === count * (classes + background) &&
    anchors.size === 4 * count &&
    (background === 0 || background === 1)
  ))
    fail(
      `${[encodings, predictions, anchors].map(({shape}) => showShape(shape)).join(', ')} are not one image's boxes, scores of ${classes} classes, and anchors.`,
    );
  const [offsets, scores, priors] = [encodings, predictions, anchors].map(valuesOf);
  const scales = ['y_scale', 'x_scale', 'h_scale', 'w_scale'].map((name) => option(name));
  const cornersOf = (box: number): number[] =>
    [0, 1, 2, 3].map((side) => {
      const axis = side % 2;
      const [middle, length] = [priors[4 * box + axis], priors[4 * box + axis + 2]];
      const half = Math.exp(offsets[depth * box + axis + 2] / scales[axis + 2]) / 2;
      return middle + length * (offsets[depth * box + axis] / scales[axis] + (side < 2 ? -half : half));
    });
  const detect = (box: number, label: number): Detection => ({
    box,
    label,
    score: scores[box * (classes + background) + background + label],
  });
  const byScore = (a: Detection, b: Detection): number => b.score - a.score;
  const [lowest, overlap] = [option('nms_score_threshold'), option('nms_iou_threshold')];
  const survivors = (all: Detection[], most: number): Detection[] => {
    const likely = all.filter(({score}) => score >= lowest);
    if (likely.length === 0) return [];
    return numbers(
      nonMaxSuppression(
        likely.map(({box}) => cornersOf(box)),
        likely.map(({score}) => score),
        most,
        overlap,
      ),
    ).map((at) => likely[at]);
  };
  const [boxes, labels] = [count, classes].map((length) => [...Array(length).keys()]);
  const ranked = (box: number): Detection[] => labels.map((label) => detect(box, label)).sort(byScore);
  const best = (box: number): Detection =>
    labels.reduce(
      (top, label) => (detect(box, label).score > top.score ? detect(box, label) : top),
      detect(box, 0),
    );
  // Each has one box, and one class or several.
  const found = option('use_regular_nms', 0)
    ? labels
        .flatMap((label) =>
          survivors(
            boxes.map((box) => detect(box, label)),
            option('detections_per_class', 100),
          ),
        )
        .sort(byScore)
        .slice(0, limit)
        .map((detection) => [detection])
    : survivors(boxes.map(best), limit).map(({box}) => ranked(box).slice(0, perBox));
  const rows = checkLimit(limit * perBox, 'detections');
  const [outBoxes, outLabels, outScores] = [4, 1, 1].map((width) => new Float32Array(width * rows));
  found.forEach((group, place) =>
    group.forEach(({box, label, score}, at) => {
      const row = place * (option('use_regular_nms', 0) ? 1 : perBox) + at;
      outBoxes.set(cornersOf(box), 4 * row);
      [outLabels[row], outScores[row]] = [label, score];
    }),
  );
  return [
    tensor(outBoxes, [1, rows, 4]),
    tensor(outLabels, [1, rows]),
    tensor(outScores, [1, rows]),
    tensor([found.length]),
  ];
});
