import {outputsOf} from '../../core/contract.js';
import {asDataType, toTensor} from '../../core/conversion.js';
import {fail} from '../../core/errors.js';
import {op} from '../../core/operation.js';
import type {Tensor} from '../../core/tensor.js';
import type {Scalar, TensorLike} from '../../core/types.js';
import {MatrixBandPart} from '../../contracts/matmul.js';
import {bandPart as keepBand} from '../decompositions/band-part.js';

function toCount(count: number | Scalar, name: string, limit = Infinity): Tensor {
  if (typeof count !== 'number') return asDataType(toTensor(count, name), 'int32');
  if (!Number.isInteger(count) || count > limit)
    fail(`${name} must be a whole number up to ${limit}, but is ${count}.`);
  return toTensor(Math.max(count, -1), name, 'int32');
}

/** Keeps `numLower` diagonals below the main one and `numUpper` above it, and zeros the rest. A negative count keeps all. */
export const bandPart = op(
  'bandPart',
  <T extends Tensor>(a: T | TensorLike, numLower: number | Scalar, numUpper: number | Scalar): T => {
    const input = toTensor(a, 'a');
    const inputs = {
      input,
      numLower: toCount(numLower, 'numLower', input.shape.at(-2)),
      numUpper: toCount(numUpper, 'numUpper', input.shape.at(-1)),
    };
    outputsOf(MatrixBandPart, inputs, {});
    return keepBand(inputs) as T;
  },
);
