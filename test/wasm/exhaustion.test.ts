import {execFileSync} from 'node:child_process';
import {beforeAll, expect, it} from 'vitest';
import {ensureBuilt, ROOT} from '../support/built.js';

beforeAll(() => ensureBuilt());

/** What a function of `tf` returns in a process of its own, and the most bytes that the process held. */
function inOwnProcess(program: (tf: any) => unknown) {
  const source = `
    const tf = require('tenonjs');
    tf.setBackend('wasm').then(async () => {
      const result = await (${program})(tf);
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

it('frees no program under an asynchronous run when the heap is full', () => {
  const {result} = inOwnProcess(async (tf) => {
    const model = tf.sequential({
      layers: [128, 128].map((units) => tf.layers.dense({units, activation: 'softmax', inputShape: [128]})),
    });
    const x = tf.randomUniform([128, 128], 0, 9, 'float32', 1);
    const predict = (input, method = 'predict') => model[method](input, {batchSize: 1024});
    tf.tidy(() => void predict(tf.ones([1024, 128])));
    const expected = tf.tidy(() => predict(x).dataSync());
    const {heap} = tf.backend().runtime;
    for (let bytes = 2 ** 30; bytes >= 64; bytes /= 2) while (heap.allocate(bytes));
    const actual = (await predict(x, 'predictAsync')).dataSync();
    return actual.filter((value, at) => !(Math.abs(value - expected[at]) < 1e-6)).length;
  });
  expect(result).toBe(0);
});
