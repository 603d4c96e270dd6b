import {compileFunction} from 'node:vm';
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {describeBackends} from '../support/backends.js';

/** The expected value, with each number replaced by the actual one if that is close enough. */
function allowing(expected, actual, tolerance: number) {
  if (typeof expected === 'number') {
    return Math.abs(actual - expected) <= tolerance * Math.max(1, Math.abs(expected)) ? actual : expected;
  }
  if (typeof expected !== 'object' || !expected) return expected;
  if (Array.isArray(expected)) return expected.map((each, at) => allowing(each, actual?.[at], tolerance));
  return Object.fromEntries(
    Object.entries(expected).map(([key, each]) => [key, allowing(each, actual?.[key], tolerance)]),
  );
}

/** Runs each program's `js` on every backend, and compares what it returns or throws with its `expect`. */
export function describePrograms(title: string, programs: any[]) {
  describeBackends(title, () => {
    it.each(programs)('$id', async ({js, expect: expected, tolerance}) => {
      const result = compileFunction(`return (async () => {${js}})()`, ['tf'])(tf);
      if (expected.throws) await expect(result).rejects.toThrow(new RegExp(expected.throws));
      else expect(await result).toEqual(allowing(expected, await result, tolerance));
    });
  });
}
