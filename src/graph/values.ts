// How executors read the tensors that TensorFlow passes where an op here takes numbers: shapes, axes, sizes.
import {KernelBackend, ownerOf} from '../core/backend.js';
import type {StoredBuffer} from '../core/buffer-backend.js';
import type {DataValues} from '../core/dtypes.js';
import {nest} from '../core/shapes.js';
import type {Tensor} from '../core/tensor.js';
import type {Task} from './executor.js';

export const reading: {
  /** True while an executor of an asynchronous run is at work, which must not block on a GPU. */
  isAsync?: boolean;
  /** Set while a stretch is traced. Gives the tensor to read in place of a traced one, or throws. */
  resolve?: (tensor?: Tensor) => Tensor;
} = {};

const downloaded = new WeakMap<Tensor, DataValues>();

/** Says whether reading a tensor now would wait for a device. */
export function isRemote(tensor: Tensor): boolean {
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

/**
 * Throws the first tensor that an asynchronous run has yet to download. The interpreter does that and calls the
 * executor again, so an executor reads before it changes anything.
 */
function requireOnHost(tensors: Tensor[]): void {
  const remote = reading.isAsync && tensors.find(isRemote);
  if (remote) throw remote;
}

/** Keeps the calling executor out of compiled programs, since it has effects or works on these tensors' values. */
export function runsEagerly(...tensors: Tensor[]): void {
  reading.resolve?.();
  requireOnHost(tensors);
}

/** A tensor's values, flat. */
export function numbers(tensor: Tensor): number[] {
  const source = reading.resolve?.(tensor) ?? tensor;
  requireOnHost([source]);
  return Array.from((downloaded.get(source) ?? source.dataSync()) as Float32Array);
}

/** A tensor's first value. */
export function number(tensor: Tensor): number {
  return numbers(tensor)[0];
}

/** A tensor's values, two by two. */
export function pairs(tensor: Tensor): [number, number][] {
  return nest(numbers(tensor), [tensor.size / 2, 2]) as [number, number][];
}
