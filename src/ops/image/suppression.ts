import {NonMaxSuppressionV3, NonMaxSuppressionV4, NonMaxSuppressionV5} from '../../contracts/suppression.js';
import {makeTensor, toTensor} from '../../core/conversion.js';
import {op} from '../../core/operation.js';
import {dispose} from '../../core/scopes.js';
import {isAnyTensor, run, type Tensor} from '../../core/tensor.js';
import type {NamedTensorMap, Tensor1D, Tensor2D, TensorLike} from '../../core/types.js';
import {toFloats} from '../arguments/floats.js';

type Boxes = Tensor2D | TensorLike;
type Scores = Tensor1D | TensorLike;

function toInputs(boxes: Boxes, scores: Scores): {boxes: Tensor; scores: Tensor} {
  return {
    boxes: toFloats(boxes, 'boxes'),
    scores: toFloats(scores, 'scores'),
  };
}

/**
 * The indices of the best boxes `[y1, x1, y2, x2]` that overlap no better one by more than `iouThreshold`, best first.
 * @example
 * const boxes = [[0, 0, 1, 1], [0, 0, 1, 0.9], [2, 2, 3, 3]];
 * tf.image.nonMaxSuppression(boxes, [0.5, 0.9, 0.7], 10).arraySync(); // [1, 2]
 */
export const nonMaxSuppression = op(
  'nonMaxSuppression',
  (
    boxes: Boxes,
    scores: Scores,
    maxOutputSize: number,
    iouThreshold = 0.5,
    scoreThreshold: number = -Infinity,
  ): Tensor1D => {
    const inputs = {
      boxes: toTensor(boxes, 'boxes', 'float32'),
      scores: toTensor(scores, 'scores', 'float32'),
    };
    return run(NonMaxSuppressionV3, inputs, {maxOutputSize, iouThreshold, scoreThreshold});
  },
);

/** As `nonMaxSuppression`, giving `selectedIndices`, which may be padded with zeros, and their count `validOutputs`. */
export const nonMaxSuppressionPadded = op(
  'nonMaxSuppressionPadded',
  (
    boxes: Boxes,
    scores: Scores,
    maxOutputSize: number,
    iouThreshold = 0.5,
    scoreThreshold: number = -Infinity,
    padToMaxOutputSize = false,
  ): NamedTensorMap => {
    const attrs = {maxOutputSize, iouThreshold, scoreThreshold, padToMaxOutputSize};
    const [selectedIndices, validOutputs] = run(NonMaxSuppressionV4, toInputs(boxes, scores), attrs);
    return {selectedIndices, validOutputs};
  },
);

/** As `nonMaxSuppression`, giving `selectedIndices` and `selectedScores`. With `softNmsSigma`, overlaps lower the scores. */
export const nonMaxSuppressionWithScore = op(
  'nonMaxSuppressionWithScore',
  (
    boxes: Boxes,
    scores: Scores,
    maxOutputSize: number,
    iouThreshold = 0.5,
    scoreThreshold: number = -Infinity,
    softNmsSigma = 0,
  ): NamedTensorMap => {
    const attrs = {maxOutputSize, iouThreshold, scoreThreshold, softNmsSigma};
    const [selectedIndices, selectedScores] = run(NonMaxSuppressionV5, toInputs(boxes, scores), attrs);
    return {selectedIndices, selectedScores};
  },
);

/** An op that first waits for its boxes and scores to reach the host. The caller may dispose them meanwhile. */
function afterDownload<Rest extends unknown[], Result>(
  suppress: (boxes: Boxes, scores: Scores, ...rest: Rest) => Result,
): (boxes: Boxes, scores: Scores, ...rest: Rest) => Promise<Result> {
  return async (boxes, scores, ...rest) => {
    const read = (input: Tensor | TensorLike): Promise<unknown> | undefined =>
      isAnyTensor(input) ? input.data() : undefined;
    const [boxValues, scoreValues] = await Promise.all([read(boxes), read(scores)]);
    const remake = (input: Tensor | TensorLike, values: unknown): Tensor =>
      isAnyTensor(input) ? makeTensor(values, input.shape, 'float32') : makeTensor(input, null, 'float32');
    const inputs: Tensor[] = [];
    try {
      inputs.push(remake(boxes, boxValues));
      inputs.push(remake(scores, scoreValues));
      return suppress(inputs[0] as Tensor2D, inputs[1] as Tensor1D, ...rest);
    } finally {
      dispose(inputs);
    }
  };
}

/** `nonMaxSuppression`, without blocking while a GPU finishes. */
export const nonMaxSuppressionAsync = afterDownload(nonMaxSuppression);

/** `nonMaxSuppressionPadded`, without blocking while a GPU finishes. */
export const nonMaxSuppressionPaddedAsync = afterDownload(nonMaxSuppressionPadded);

/** `nonMaxSuppressionWithScore`, without blocking while a GPU finishes. */
export const nonMaxSuppressionWithScoreAsync = afterDownload(nonMaxSuppressionWithScore);
