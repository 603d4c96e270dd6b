import {toTensor} from '../../core/conversion.js';
import {fail} from '../../core/errors.js';
import {op} from '../../core/operation.js';
import type {Tensor1D, Tensor2D, TensorLike} from '../../core/types.js';
import {requireRank, requireShape} from '../../contracts/checks.js';
import {ones} from '../filling.js';
import {scatterND} from '../gathering.js';
import {stack} from '../joining.js';

/** Counts the examples of each label, by row, and prediction, by column. */
export const confusionMatrix = op(
  'confusionMatrix',
  (labels: Tensor1D | TensorLike, predictions: Tensor1D | TensorLike, numClasses: number): Tensor2D => {
    const [wanted, got] = [toTensor(labels, 'labels'), toTensor(predictions, 'predictions')];
    if (!(Number.isInteger(numClasses) && numClasses > 0)) {
      fail(`the number of classes must be whole and above 0, but is ${numClasses}.`);
    }
    requireRank(wanted, 1, 'labels');
    requireShape(got, wanted.shape, 'predictions');
    const cells = stack([wanted.cast('int32'), got.cast('int32')], 1);
    return scatterND(cells, ones(wanted.shape, 'int32'), [numClasses, numClasses]) as Tensor2D;
  },
);
