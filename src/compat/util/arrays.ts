// The members of `tf.util` that work on plain arrays and numbers.
import {isTypedArray} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {sameShape} from '../../core/shapes.js';
import type {TypedArray} from '../../core/dtypes.js';
import type {RecursiveArray} from '../../core/types.js';

type FlatVector = boolean[] | number[] | TypedArray;
type Shuffled = unknown[] | Uint32Array | Int32Array | Float32Array;

/** Exchanges two elements. */
export function swap<T>(object: Record<number, T>, left: number, right: number): void {
  [object[left], object[right]] = [object[right], object[left]];
}

function shuffleTogether(...arrays: Shuffled[]): void {
  for (let last = arrays[0].length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1));
    for (const array of arrays) swap<unknown>(array, last, other);
  }
}

/** Puts an array in random order, in place. */
export function shuffle(array: Shuffled): void {
  shuffleTogether(array);
}

/** Puts two arrays in the same random order, in place. */
export function shuffleCombo(array: Shuffled, array2: Shuffled): void {
  if (array.length !== array2.length)
    fail(`shuffleCombo: the lengths ${array.length} and ${array2.length} differ.`);
  shuffleTogether(array, array2);
}

/** The numbers from 0 to `n - 1` in random order. */
export function createShuffledIndices(n: number): Uint32Array {
  const indices = new Uint32Array(n).map((_, index) => index);
  shuffle(indices);
  return indices;
}

/** The elements of nested arrays, added to `result`. With `skipTypedArray` a typed array counts as one element. */
export function flatten<T extends number | boolean | string | Promise<number> | TypedArray>(
  arr: T | RecursiveArray<T>,
  result?: T[],
  skipTypedArray = false,
): T[] {
  const elements = result ?? [];
  if (typeof arr !== 'object' || arr === null || 'then' in arr || (skipTypedArray && isTypedArray(arr))) {
    elements.push(arr as T);
    return elements;
  }
  const indexed = arr as RecursiveArray<T>;
  const length =
    Array.isArray(arr) || isTypedArray(arr)
      ? arr.length
      : Object.keys(arr).reduce((end, key) => (/^\d+$/.test(key) ? Math.max(end, Number(key) + 1) : end), 0);
  for (let index = 0; index < length; index++) flatten(indexed[index], elements, skipTypedArray);
  return elements;
}

/** Says whether two arrays hold the same elements. */
export function arraysEqual(n1: FlatVector, n2: FlatVector): boolean {
  return n1 === n2 || (n1 != null && n2 != null && sameShape(n1 as unknown[], n2 as unknown[]));
}

/** Like `arraysEqual`, but a null element matches any other. */
export function arraysEqualWithNull(n1: (number | null)[], n2: (number | null)[]): boolean {
  if (n1 == null || n2 == null) return n1 === n2;
  return (
    n1.length === n2.length && n1.every((a, index) => a === null || n2[index] === null || a === n2[index])
  );
}

/** The sum of the numbers. */
export function sum(arr: number[]): number {
  return arr.reduce((total, value) => total + value, 0);
}

/** The square of the distance between two points. */
export function distSquared(a: FlatVector, b: FlatVector): number {
  return sum(Array.from({length: a.length}, (_, index) => (Number(a[index]) - Number(b[index])) ** 2));
}

/** `x`, held between `min` and `max`. */
export function clamp(min: number, x: number, max: number): number {
  return Math.max(min, Math.min(x, max));
}

/** `val` if it is even, and otherwise the next number. */
export function nearestLargerEven(val: number): number {
  return val % 2 === 0 ? val : val + 1;
}

/** The least divisor of `size` from `start` on. */
export function nearestDivisor(size: number, start: number): number {
  let divisor = start;
  while (divisor < size && size % divisor !== 0) divisor++;
  return Math.min(divisor, size);
}

/** A random number from `a` up to `b`. */
export function randUniform(a: number, b: number): number {
  return a + (b - a) * Math.random();
}

/** The hyperbolic tangent. */
export function tanh(x: number): number {
  return Math.tanh(x);
}

/** The text with spaces added to make it `size` long. */
export function rightPad(a: string, size: number): string {
  return a.padEnd(size);
}
