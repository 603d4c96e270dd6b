// The methods that are not simply an op with the tensor as its first argument.
import {fail} from '../core/errors.js';
import {showShape} from '../core/shapes.js';
import {isAnyTensor, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';
import * as joining from '../ops/joining.js';
import * as logic from '../ops/logic.js';

export function asScalar(x: Tensor): Tensor {
  return x.size === 1
    ? x.reshape([])
    : fail(`asScalar: a tensor of shape ${showShape(x.shape)} is not one value.`);
}

export function reshapeAs(x: Tensor, other: Tensor): Tensor {
  return x.reshape(other.shape);
}

export function toBool(x: Tensor): Tensor {
  return x.cast('bool');
}

export function toFloat(x: Tensor): Tensor {
  return x.cast('float32');
}

export function toInt(x: Tensor): Tensor {
  return x.cast('int32');
}

export function concat(x: Tensor, others: Tensor | (Tensor | TensorLike)[], axis?: number): Tensor {
  return joining.concat(isAnyTensor(others) ? [x, others] : [x, ...others], axis);
}

export function stack(x: Tensor, others: Tensor | Tensor[], axis?: number): Tensor {
  return joining.stack(isAnyTensor(others) ? [x, others] : [x, ...others], axis);
}

export function where(x: Tensor, condition: Tensor | TensorLike, otherwise: Tensor | TensorLike): Tensor {
  return logic.where(condition, x, otherwise);
}
