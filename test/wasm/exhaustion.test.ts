import {execFileSync} from 'node:child_process';
import {beforeAll, expect, it} from 'vitest';
import {ensureBuilt, ROOT} from '../support/built.js';

beforeAll(() => ensureBuilt());

/** What a function of `tf` returns in a process of its own, and the most bytes that the process held. */
function inOwnProcess(program: (tf: any) => unknown) {
  const source = `
    const tf = require('tenonjs');
    tf.setBackend('wasm').then(() => {
      const result = (${program})(tf);
      console.log(JSON.stringify({result, peak: 1024 * process.resourceUsage().maxRSS}));
    });`;
  return JSON.parse(execFileSync(process.execPath, ['-e', source], {cwd: ROOT, encoding: 'utf8'}));
}

it('survives a loop that leaks 6 GB without yielding, in under 3 GB', () => {
  const {result, peak} = inOwnProcess((tf) => {
    const early = tf.range(0, 1e6);
    let x = tf.zeros([1e6]);
    for (let step = 0; step < 1500; step++) x = tf.add(x, 1);
    const leaked = tf.memory().numBytes;
    return {leaked, values: [x.min(), x.max(), early.add(x).slice(999_999).sum()].map((y) => y.arraySync())};
  });
  expect(result.leaked).toBeGreaterThan(6e9);
  expect(result.values).toEqual([1500, 1500, 1_001_499]);
  expect(peak).toBeLessThan(3e9);
});

it('refuses an allocation that cannot be met, and keeps live tensors', () => {
  const {result} = inOwnProcess((tf) => {
    const live = tf.tensor([1, 2, 3]);
    const errors = [2 ** 31 - 1, 2 ** 30 - 16].map((size) => {
      try {
        return tf.broadcastTo(7, [size]).shape;
      } catch (error) {
        return (error as Error).message;
      }
    });
    return {
      errors,
      tensors: tf.memory().numTensors,
      buffers: tf.memory().numDataBuffers,
      values: live.add(live).arraySync(),
    };
  });
  expect(result).toEqual({
    errors: [
      expect.stringMatching(/^broadcastTo: .*\[2147483647\]/),
      expect.stringMatching(/^broadcastTo: .*\[1073741808\]/),
    ],
    tensors: 1,
    buffers: 1,
    values: [2, 4, 6],
  });
});
