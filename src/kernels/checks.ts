// Refusals that the shape rules of several families share.
import type {DataType} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {sameShape, showShape} from '../core/shapes.js';
import type {Spec} from '../core/types.js';

/** Refuses any of the named inputs that is present and not of this dtype. */
export function requireDataType(dtype: DataType, inputs: Record<string, Spec | undefined>): void {
  for (const name in inputs) {
    const found = inputs[name]?.dtype ?? dtype;
    if (found !== dtype) fail(`the argument '${name}' must be ${dtype}, but is ${found}.`);
  }
}

/** Refuses an input of another rank. */
export function requireRank({shape}: Spec, rank: number, name: string): void {
  if (shape.length !== rank) {
    fail(`the argument '${name}' must have rank ${rank}, but its shape is ${showShape(shape)}.`);
  }
}

/** Refuses an input of another shape. */
export function requireShape({shape}: Spec, expected: number[], name: string): void {
  if (!sameShape(shape, expected)) {
    fail(`the argument '${name}' must have the shape ${showShape(expected)}, but has ${showShape(shape)}.`);
  }
}

/** Refuses an input that does not broadcast to `target` without making it larger. */
export function requireBroadcast(shape: number[], target: number[], name: string): void {
  const lead = target.length - shape.length;
  if (lead < 0 || shape.some((length, axis) => length !== 1 && length !== target[lead + axis])) {
    fail(`the argument '${name}' of shape ${showShape(shape)} does not broadcast to ${showShape(target)}.`);
  }
}
