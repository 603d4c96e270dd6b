import {execFileSync} from 'node:child_process';
import * as tf from 'tenonjs';
import {getThreadsCount, setThreadsCount} from 'tenonjs/backend/wasm';
import {afterAll, beforeAll, describe, expect, it} from 'vitest';
import {sharedRuntime} from '../../src/backends/wasm/runtime/runtime.js';
import {noBrowser, openPage} from '../browser/harness/index.mjs';
import {ensureBuilt} from '../support/built.js';
import {awaitThreads, witness} from './witness.js';

const workers = () => sharedRuntime().threads.pool?.workers ?? [];

/** Work of several kinds, each large enough to share. */
function mixedWork(x: tf.Tensor4D) {
  const weights = (...shape: number[]) => tf.randomUniform(shape, -0.2, 0.2, 'float32', 1) as tf.Tensor4D;
  const wide = tf.relu(tf.conv2d(x, weights(3, 3, 16, 48), 1, 'same'));
  const y = tf.tanh(
    tf.conv2d(tf.depthwiseConv2d(wide, weights(3, 3, 48, 1), 1, 'same'), weights(1, 1, 48, 16), 1, 'same'),
  );
  return tf.concat([
    tf.softmax(tf.add(y, x)).flatten(),
    tf.sum(y).flatten(),
    tf.mean(wide, [1, 2]).flatten(),
  ]);
}

describe('wasm threads', () => {
  const initial = getThreadsCount();
  beforeAll(() => tf.setBackend('wasm'));
  afterAll(() => setThreadsCount(initial));

  it('give the same bits whatever their count, eager and compiled', async () => {
    const x = tf.randomNormal([1, 64, 64, 16], 0, 1, 'float32', 2) as tf.Tensor4D;
    const compiled = tf.jit(mixedWork);
    const results = [];
    for (const count of [1, 2, 3]) {
      await awaitThreads(count);
      results.push(
        [mixedWork, compiled].map((work) => Buffer.from(tf.tidy(() => work(x).dataSync()).buffer)),
      );
    }
    for (const other of results)
      other.forEach((bytes, index) => expect(bytes.equals(results[0][index])).toBe(true));
  });

  it('are not started by small ops', () => {
    setThreadsCount(4);
    for (let step = 0; step < 2000; step++)
      tf.tidy(() => void tf.matMul(tf.ones([16, 16]), tf.ones([16, 16])));
    expect(workers()).toHaveLength(0);
  });

  it('go on without a worker that has died between calls', async () => {
    await awaitThreads(2);
    await workers()[0].terminate();
    expect(new Set(witness()).size).toBe(1);
  });

  it('repeat the work of one that never finishes its share', async () => {
    setThreadsCount(1);
    await awaitThreads(2);
    for (let tries = 0; workers().length > 0; tries++) {
      expect(tries).toBeLessThan(50);
      expect([...witness(true)]).toEqual(Array.from({length: 1000}, (_, task) => task + 1));
    }
    await awaitThreads(2);
  });

  it('refuse a count that is not a small whole number', () => {
    for (const count of [0, 1.5, NaN, 1000]) expect(() => setThreadsCount(count)).toThrow(`but is ${count}`);
  });

  it('use no processor time while idle, and let the process exit', () => {
    ensureBuilt();
    const script = `
      const tf = require('tenonjs');
      require('tenonjs/backend/wasm').setThreadsCount(3);
      const work = () => tf.tidy(() => tf.matMul(tf.ones([512, 512]), tf.ones([512, 512])).dataSync()[0]);
      const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      (async () => {
        for (let round = 0; round < 10; round++) await pause(100, work());
        await pause(300);
        const before = process.cpuUsage();
        await pause(500);
        console.log(JSON.stringify([process.cpuUsage(before).user, work()]));
      })();`;
    const output = execFileSync(process.execPath, ['--input-type=commonjs', '-e', script], {
      encoding: 'utf8',
      timeout: 60_000,
    });
    const [microseconds, value] = JSON.parse(output);
    expect(value).toBe(512);
    expect(microseconds).toBeLessThan(100_000);
  });
});

describe.skipIf(noBrowser)('wasm threads in a browser', () => {
  const page = new URL('threads.page.ts', import.meta.url);

  it.each([
    ['share the work on an isolated page', {isolated: true}, 2],
    ["share the work of an isolated page's worker", {isolated: true, worker: true}, 2],
    ['are not used on any other page', {}, 1],
    ['count as one where a policy forbids workers', {isolated: true, csp: "worker-src 'none'"}, 1],
    [
      'count as one where a policy asks for trusted types',
      {isolated: true, csp: "require-trusted-types-for 'script'"},
      1,
    ],
  ])('%s', async (_, options, threads) => {
    const {call, close} = await openPage(page, options);
    try {
      expect(await call('multiplyOnThreads', 2)).toEqual({count: threads, product: 300});
    } finally {
      await close();
    }
  });

  it.each([
    ['work in a smaller memory where 4 GiB is refused', 1, 2],
    ['give way to an unshared memory where every shared one is refused', 0, 1],
  ])('%s', async (_, gibibytes, threads) => {
    const {call, close} = await openPage(page, {isolated: true});
    try {
      await call('refuseMemoryAbove', gibibytes);
      expect(await call('addAnywhere')).toEqual({backend: 'wasm', sum: 3});
      expect(await call('multiplyOnThreads', 2)).toEqual({count: threads, product: 300});
    } finally {
      await close();
    }
  });

  it('gives way to cpu, and says so once, where a policy forbids wasm', async () => {
    const {call, logs, close} = await openPage(page, {csp: "script-src 'self'"});
    try {
      expect(await call('addAnywhere')).toEqual({backend: 'cpu', sum: 3});
      expect(logs.filter((line: string) => line.includes('Tenon cannot compile WebAssembly'))).toHaveLength(
        1,
      );
    } finally {
      await close();
    }
  });
});
