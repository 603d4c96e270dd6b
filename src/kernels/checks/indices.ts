import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import type {Spec} from '../../core/types.js';

/** Refuses what is not a whole number of at least `least`. */
export function checkCount(value: number, name: string, least = 0): number {
  if (!Number.isInteger(value) || value < least) {
    fail(`'${name}' must be a whole number of at least ${least}, but is ${value}.`);
  }
  return value;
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

/** Refuses an input of any other dtype. */
export function checkInputType({dtype}: Spec, name: string, ...allowed: DataType[]): void {
  if (!allowed.includes(dtype)) fail(`'${name}' must be ${allowed.join(' or ')}, but is ${dtype}.`);
}

/** The error for an index that a kernel met in a tensor, the same on every backend. */
export function failIndex(index: number, length: number): never {
  return fail(`the index ${index} is out of range for an axis of length ${length}.`);
}
