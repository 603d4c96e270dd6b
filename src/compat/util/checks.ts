// The members of `tf.util` that test or assert.
import {fail} from '../../core/errors.js';
import {checkShape, sameShape, showShape} from '../../core/shapes.js';

/** Throws the message unless `expr` holds. */
export function assert(expr: boolean, msg: string | (() => string)): void {
  if (!expr) throw new Error(typeof msg === 'string' ? msg : msg());
}

/** Throws unless the shapes are equal. */
export function assertShapesMatch(shapeA: number[], shapeB: number[], errorMessagePrefix = ''): void {
  if (!sameShape(shapeA, shapeB)) {
    fail(`${errorMessagePrefix}The shapes ${showShape(shapeA)} and ${showShape(shapeB)} must match.`);
  }
}

/** Throws for null and undefined. */
export function assertNonNull(a: unknown): void {
  if (a == null) fail(`A value is needed, but got ${a}.`);
}

/** Throws unless a tensor can have the shape. */
export function assertNonNegativeIntegerDimensions(shape: number[]): void {
  checkShape(shape);
}

/** Says whether a number is whole. */
export function isInt(a: number): boolean {
  return a % 1 === 0;
}

/** Says whether a value is text. */
export function isString(value: unknown): value is string {
  return typeof value === 'string' || value instanceof String;
}

/** Says whether a value is true or false. */
export function isBoolean(value: unknown): boolean {
  return typeof value === 'boolean';
}

/** Says whether a value is a number. */
export function isNumber(value: unknown): boolean {
  return typeof value === 'number';
}

/** Says whether a value can be called. */
export function isFunction(f: unknown): boolean {
  return typeof f === 'function';
}

/** Says whether `await` would wait for a value. */
export function isPromise(object: unknown): object is Promise<unknown> {
  return typeof (object as Promise<unknown> | undefined)?.then === 'function';
}
