import {kernel, like} from '../core/contract.js';
import {fail} from '../core/errors.js';
import {parseAxis, showShape} from '../core/shapes.js';
import type {Spec, TensorInfo} from '../core/types.js';
import {requireDataType} from './checks.js';

export type SoftmaxInputs = {logits: TensorInfo};

/** These kernels take the last axis alone. The ops move any other there. */
function alongLastAxis(logits: Spec, axis = -1): Spec {
  requireDataType('float32', {logits});
  if (parseAxis(axis, logits.shape.length) !== logits.shape.length - 1) {
    fail(`the kernel takes the last axis of the shape ${showShape(logits.shape)}, but got ${axis}.`);
  }
  return like(logits);
}

export const Softmax = kernel<SoftmaxInputs, {dim?: number}>('Softmax', ({logits}, {dim}) =>
  alongLastAxis(logits, dim),
);

export const LogSoftmax = kernel<SoftmaxInputs, {axis?: number}>('LogSoftmax', ({logits}, {axis}) =>
  alongLastAxis(logits, axis),
);
