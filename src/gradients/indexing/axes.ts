import type {Tensor} from '../../core/tensor.js';
import {pad} from '../../ops/padding.js';
import {slice} from '../../ops/slicing.js';

/** The order of axes that undoes `perm`. */
export function inverseOrder(perm: number[]): number[] {
  return perm.map((_, axis) => perm.indexOf(axis));
}

/** `length` slices from `start` along one axis. */
export function sliceAlong(x: Tensor, axis: number, start: number, length: number): Tensor {
  return slice(
    x,
    x.shape.map((_, each) => (each === axis ? start : 0)),
    x.shape.map((_, each) => (each === axis ? length : -1)),
  );
}

/** Zeros before and after one axis. */
export function padAlong(x: Tensor, axis: number, before: number, after: number): Tensor {
  return pad(
    x,
    x.shape.map((_, each) => (each === axis ? [before, after] : [0, 0])),
  );
}
