import {backend} from '../../core/backend-registry.js';
import {inferShape} from '../../core/conversion.js';
import {encodeText, isTypedArray} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {sameShape, showShape} from '../../core/shapes.js';
import type {RecursiveArray, TensorLike} from '../../core/types.js';
import {flatten} from './arrays.js';

/** The tolerance of tests on a backend of 16-bit floats. */
export const TEST_EPSILON_FLOAT16 = 0.1;

export interface DoneFn {
  (): void;
  fail: (message?: Error | string) => void;
}

/** The default tolerance on the active backend. */
export function testEpsilon(): 0.001 | 0.1 {
  return backend().floatPrecision() === 32 ? 0.001 : TEST_EPSILON_FLOAT16;
}

function areClose(a: number, e: number, epsilon: number): boolean {
  return (!Number.isFinite(Number(a)) && !Number.isFinite(Number(e))) || Math.abs(a - e) <= epsilon;
}

function expectAll(
  actual: TensorLike,
  expected: TensorLike,
  matches: (a: number, e: number) => boolean,
): void {
  if (
    isTypedArray(actual) &&
    isTypedArray(expected) &&
    actual[Symbol.toStringTag] !== expected[Symbol.toStringTag]
  ) {
    fail(
      `Arrays are of different types: ${actual[Symbol.toStringTag]} in place of ${expected[Symbol.toStringTag]}.`,
    );
  }
  if (
    Array.isArray(actual) &&
    Array.isArray(expected) &&
    !sameShape(inferShape(actual), inferShape(expected))
  ) {
    fail(
      `Arrays have different shapes: ${showShape(inferShape(actual))} in place of ${showShape(inferShape(expected))}.`,
    );
  }
  const [got, wanted] = [actual, expected].map((values) => flatten(values as number[]));
  if (got.length !== wanted.length)
    fail(`Arrays have different lengths: ${got.length} in place of ${wanted.length}.`);
  const index = got.findIndex((value, at) => !matches(value, wanted[at]));
  if (index >= 0) fail(`Arrays differ: element ${index} is ${got[index]} in place of ${wanted[index]}.`);
}

/** Throws unless each value is within `epsilon` of the expected one. NaN and the infinities count as equal. */
export function expectArraysClose(actual: TensorLike, expected: TensorLike, epsilon?: number): void {
  const tolerance = epsilon ?? testEpsilon();
  expectAll(actual, expected, (a, e) => areClose(a, e, tolerance));
}

/** Throws unless the values are equal. */
export function expectArraysEqual(actual: TensorLike, expected: TensorLike): void {
  expectAll(actual, expected, (a, e) =>
    typeof a === 'string' || typeof e === 'string' ? `${a}` === `${e}` : areClose(a, e, 0),
  );
}

/** Throws unless `a` is within `epsilon` of `e`. */
export function expectNumbersClose(a: number, e: number, epsilon?: number): void {
  if (!areClose(a, e, epsilon ?? testEpsilon())) fail(`Numbers differ: ${a} in place of ${e}.`);
}

/** Throws if a value is below `low` or above `high`. */
export function expectValuesInRange(actual: ArrayLike<number>, low: number, high: number): void {
  const outside = Array.from(actual).find((value) => value < low || value > high);
  if (outside !== undefined) fail(`The value ${outside} is not between ${low} and ${high}.`);
}

/** Throws unless the bytes are equal. */
export function expectArrayBuffersEqual(actual: ArrayBuffer, expected: ArrayBuffer): void {
  expectArraysEqual(new Uint8Array(actual), new Uint8Array(expected));
}

/** Calls `done` if the promise rejects, and `done.fail` if it resolves. */
export function expectPromiseToFail(fn: () => Promise<unknown>, done: DoneFn): void {
  fn().then(
    () => done.fail(),
    () => done(),
  );
}

/** Replaces each string of nested arrays with its bytes, in place. */
export function encodeStrings(a: RecursiveArray<unknown>): RecursiveArray<Uint8Array> {
  const items = a as unknown[];
  items.forEach(
    (item, index) => (items[index] = Array.isArray(item) ? encodeStrings(item) : encodeText(`${item}`)),
  );
  return items as RecursiveArray<Uint8Array>;
}

/** A muted, looping video of the source, once its first frame has loaded. */
export function createVideoElement(source: HTMLSourceElement): Promise<HTMLVideoElement> {
  const video = Object.assign(document.createElement('video'), {
    playsInline: true,
    muted: true,
    loop: true,
    preload: 'auto',
  });
  video.append(source);
  return new Promise((resolve, reject) => {
    video.addEventListener('loadeddata', () => resolve(video));
    source.addEventListener('error', () => reject(new Error(`The video ${source.src} does not load.`)));
    video.load();
  });
}

/** Starts a video, and resolves when it shows a frame. */
export async function play(video: HTMLVideoElement): Promise<void> {
  await video.play();
  if ('requestVideoFrameCallback' in video)
    await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
}
