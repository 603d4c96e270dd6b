// How executors read the tensors that TensorFlow passes where an op here takes numbers: shapes, axes, sizes.
import {KernelBackend, ownerOf} from '../core/backend.js';
import type {StoredBuffer} from '../core/buffer-backend.js';
import type {DataValues} from '../core/dtypes.js';
import {checkLimit, nest} from '../core/shapes.js';
import type {Tensor} from '../core/tensor.js';
import type {Task} from './executor.js';

const downloaded = new WeakMap<Tensor, DataValues>();

/** Says whether reading a tensor now would wait for a device. */
function isRemote(tensor: Tensor): boolean {
  return (
    ownerOf(tensor.dataId).read !== KernelBackend.prototype.read &&
    !(tensor.dataId as StoredBuffer<unknown>).values &&
    !downloaded.has(tensor)
  );
}

/** Brings a tensor's values to the host without blocking. */
export function* download(tensor: Tensor): Task<void> {
  if (isRemote(tensor)) downloaded.set(tensor, (yield tensor.data()) as DataValues);
}

/** A tensor's values, flat. An executor declares such an input with `reading` or `eager`. */
export function valuesOf(tensor: Tensor): Float32Array {
  return (downloaded.get(tensor) ?? tensor.dataSync()) as Float32Array;
}

/** A tensor's values as a list. */
export function numbers(tensor: Tensor): number[] {
  checkLimit(tensor.size, 'values');
  return Array.from(valuesOf(tensor));
}

/** A tensor's first value. */
export function number(tensor: Tensor): number {
  return numbers(tensor)[0];
}

/** A tensor's values, two by two. */
export function pairs(tensor: Tensor): [number, number][] {
  return nest(numbers(tensor), [tensor.size / 2, 2]) as [number, number][];
}
