// ONNX's indices may count from the end, which those of Tenon's kernels may not.
import type {Tensor} from '../../core/tensor.js';
import {add} from '../../ops/arithmetic.js';
import {tensor} from '../../ops/creation.js';
import {less, where} from '../../ops/logic.js';
import {range} from '../../ops/sequences.js';
import {along} from './arguments.js';

export function integers(values: number | number[] | Int32Array, shape?: number[]): Tensor {
  return tensor(values, shape, 'int32');
}

/** Indices from 0. With several lengths, the last axis holds coordinates. */
export function fromStart(indices: Tensor, lengths: number | number[]): Tensor {
  return where(less(indices, integers(0)), add(indices, integers(lengths)), indices);
}

/** The index of each place on one axis of `x`, which broadcasts along the others. */
export function placesOn(x: Tensor, axis: number): Tensor {
  return along(range(0, x.shape[axis], 1, 'int32'), axis, x);
}
