// Refusals that the shape rules of several families share.
import type {DataType} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {checkLimit, sameShape, showShape} from '../core/shapes.js';
import type {Spec} from '../core/types.js';

/** Refuses any of the named inputs that is present and not of this dtype, or of one of these. */
export function requireDataType(
  allowed: DataType | DataType[],
  inputs: Record<string, Spec | undefined>,
): void {
  for (const name in inputs) {
    const found = inputs[name]?.dtype;
    if (found && found !== allowed && ![allowed].flat().includes(found))
      fail(`the argument '${name}' must be ${[allowed].flat().join(' or ')}, but is ${found}.`);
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

/** Refuses what is not a whole number of at least `least`. */
export function checkCount(value: number, name: string, least = 0): number {
  if (!Number.isInteger(value) || value < least) {
    fail(`'${name}' must be a whole number of at least ${least}, but is ${value}.`);
  }
  return value;
}

/** Refuses to cut a tensor into, or join it from, so many that their records alone would fill the memory. */
export function checkParts(count: number): number {
  return checkLimit(count, 'parts', 2 ** 20);
}

/** Refuses what is not a list of `length` whole numbers, each at least `least`. */
export function checkCounts(values: number[], name: string, length: number, least = 0): number[] {
  if (
    !Array.isArray(values) ||
    values.length !== length ||
    !values.every((value) => Number.isInteger(value) && value >= least)
  ) {
    fail(`'${name}' must be ${length} whole numbers of at least ${least}, but is ${JSON.stringify(values)}.`);
  }
  return values;
}

/** Refuses what is not one pair of counts, before and after, for each of `length` axes. */
export function checkPairs(pairs: number[][], name: string, length: number): void {
  if (!Array.isArray(pairs) || pairs.length !== length) {
    fail(`'${name}' must have one pair for each of ${length} axes, but is ${JSON.stringify(pairs)}.`);
  }
  pairs.forEach((pair, axis) => checkCounts(pair, `${name}[${axis}]`, 2));
}

/** The error for an index that a kernel met in a tensor, the same on every backend. */
export function failIndex(index: number, length: number): never {
  return fail(`the index ${index} is out of range for an axis of length ${length}.`);
}
