// Small programs that have gone wrong for users of TensorFlow.js. Each `oracle` is the TensorFlow call that gave
// the expected value.
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {describeBackends} from '../support/backends.js';
import cases from './reported-faults.json';

/** The expected value, with each number replaced by a matcher of that relative tolerance. */
function within(expected: unknown, tolerance: number): unknown {
  if (Array.isArray(expected)) return expected.map((member) => within(member, tolerance));
  if (typeof expected === 'object') {
    return Object.fromEntries(
      Object.entries(expected!).map(([name, member]) => [name, within(member, tolerance)]),
    );
  }
  if (typeof expected !== 'number') return expected;
  const allowed = tolerance * Math.max(1, Math.abs(expected));
  return expect.toSatisfy((actual) => Math.abs(actual - expected) <= allowed, `near ${expected}`);
}

describeBackends('a reported fault does not occur', () => {
  it.each(cases)('$id', async ({js, expect: expected, tolerance}) => {
    // eslint-disable-next-line no-new-func -- The programs are this repository's own test data.
    const result = new Function('tf', `return (async () => {${js}})();`)(tf);
    if ('throws' in expected) await expect(result).rejects.toThrow(new RegExp(expected.throws as string));
    else expect(await result).toEqual(within(expected, tolerance));
  });
});
