import {setFlagsFromString} from 'node:v8';
import {runInNewContext} from 'node:vm';
import * as tf from 'tenonjs';
import {afterEach, expect, onTestFinished, test, vi} from 'vitest';
import {observePrograms} from '../../src/compiler/compile.js';
import {sharedRuntime} from '../../src/backends/wasm/runtime/runtime.js';
import {artifacts, floats, node, placeholder} from '../graph/build.js';
import {describeBackends} from '../support/backends.js';

const SIDE = 256;
const WEIGHT_BYTES = 4 * SIDE * SIDE;

function countPrograms() {
  const onProgram = vi.fn();
  observePrograms({onProgram});
  return () => onProgram.mock.calls.length;
}

afterEach(() => {
  observePrograms();
  tf.env().set('COMPILE_AFTER_RUNS', 1);
});

const runOn = (f, ...shape: number[]) => tf.tidy(() => f(tf.ones(shape)).dataSync()[0]);

describeBackends(
  'the program cache',
  () => {
    test('stops compiling while shapes only grow, and goes on once they recur', () => {
      const programs = countPrograms();
      const f = tf.jit((x: tf.Tensor) => x.add(1).sum());
      for (let length = 1; length <= 300; length++) expect(runOn(f, length)).toBe(2 * length);
      expect(programs()).toBe(4);
      for (let run = 0; run < 36; run++) runOn(f, 500 + (run % 12));
      expect(programs()).toBe(16);
      f.dispose();
    });

    test('frees programs whose variables or captured tensors are gone, with no further call', () => {
      const before = tf.memory();
      const [variable, captured] = [tf.tidy(() => tf.variable(tf.ones([SIDE, SIDE]))), tf.ones([SIDE, SIDE])];
      const functions = [variable, captured].map((w) =>
        tf.jit((x: tf.Tensor) => x.matMul(w), {freezeVariables: true}),
      );
      for (const f of functions) runOn(f, 1, SIDE);
      expect(tf.memory().numPackedBytes - before.numPackedBytes).toBe(2 * WEIGHT_BYTES);
      expect(tf.memory().numProgramBytes).toBeGreaterThan(before.numProgramBytes);
      tf.disposeVariables();
      captured.dispose();
      expect(tf.memory()).toEqual(before);
    });

    test('keeps within its budget, also where programs alone hold their weights', () => {
      const budget = 10 * WEIGHT_BYTES;
      const usual = tf.env().getNumber('PROGRAM_CACHE_BYTES');
      tf.env().set('PROGRAM_CACHE_BYTES', budget);
      onTestFinished(() => tf.env().set('PROGRAM_CACHE_BYTES', usual));
      const functions = Array.from({length: 30}, (_, value) =>
        tf.jit((x: tf.Tensor) => x.matMul(tf.fill([SIDE, SIDE], value))),
      );
      for (const _ of [1, 2]) functions.forEach((f, value) => expect(runOn(f, 1, SIDE)).toBe(SIDE * value));
      expect(tf.memory().numPackedBytes).toBeLessThanOrEqual(budget);
      expect(tf.memory().numProgramBytes).toBeLessThanOrEqual(budget);
      for (const f of functions) f.dispose();
    });

    test('holds no owner alive', async () => {
      setFlagsFromString('--expose-gc');
      const collect = runInNewContext('gc');
      const model = tf.sequential({layers: [tf.layers.dense({units: 3, inputShape: [2]})]});
      const before = tf.memory().numProgramBytes;
      const drop = () => {
        const part = tf.model({inputs: model.inputs, outputs: model.outputs});
        runOn((x) => part.predict(x), 1, 2);
        runOn(
          tf.jit((x: tf.Tensor) => part.apply(x)),
          1,
          2,
        );
      };
      drop();
      expect(tf.memory().numProgramBytes).toBeGreaterThan(before);
      await vi.waitFor(() => {
        collect();
        expect(tf.memory().numProgramBytes).toBe(before);
      }, 20_000);
      model.dispose();
    });

    test('gives way when wasm memory is full, and the function runs eagerly', () => {
      const {heap} = sharedRuntime();
      const w = tf.ones([SIDE, SIDE]);
      const hog = tf.jit((x: tf.Tensor) => x.matMul(tf.ones([SIDE, 16 * SIDE])));
      const f = tf.jit((x: tf.Tensor) => x.matMul(w));
      runOn(hog, 1, SIDE);
      const taken: [number, number][] = [];
      for (let bytes = 2 ** 31; bytes >= 2 ** 16; bytes /= 2)
        for (let address; (address = heap.allocate(bytes));) taken.push([address, bytes]);
      try {
        expect([1, 2, 700, 700].map((rows) => runOn(f, rows, SIDE))).toEqual(Array(4).fill(SIDE));
        expect(tf.memory().numProgramBytes).toBeLessThan(16 * WEIGHT_BYTES);
      } finally {
        for (const block of taken) heap.free(...block);
      }
      expect(runOn(hog, 1, SIDE)).toBe(SIDE);
      for (const each of [hog, f, w]) each.dispose();
    });
  },
  ['wasm'],
);

describeBackends('the weight store', (backend) => {
  const matrix = (rows: number, isKept = (_: number) => true) =>
    Array.from({length: rows}, (_, row) =>
      Array.from({length: SIDE}, (_, at) => (isKept(row + at) ? Math.sin(row + at) : 0)),
    );
  const cases = {
    'plain weights': [[node('y', 'MatMul', ['x', 'w'])], matrix(SIDE)],
    'weights that are scaled': [[node('p', 'MatMul', ['x', 'w']), node('y', 'Mul', ['p', 's'])], matrix(64)],
    'weights that nodes compute': [
      [node('v', 'Mul', ['w', 's']), node('y', 'MatMul', ['x', 'v'])],
      matrix(SIDE),
    ],
    'pruned weights': [[node('y', 'MatMul', ['x', 'w'])], matrix(SIDE, (at) => at % 8 === 0)],
    'a table': [
      [node('at', 'ArgMax', ['x', 'axis']), node('y', 'GatherV2', ['w', 'at', 'axis'])],
      matrix(SIDE),
    ],
  } as const;

  test.each(Object.entries(cases))('holds %s once for all batch sizes', (_, [nodes, weights]) => {
    const before = tf.memory();
    const programs = countPrograms();
    const constants = {w: floats(weights), s: floats(0.3), axis: {...floats(1), dtype: 'int32'}};
    const model = tf.loadGraphModelSync(artifacts([placeholder('x'), ...nodes], constants));
    const usage = [];
    for (let batch = 1; batch <= 8; batch++) {
      const [interpreted, compiled] = [Infinity, 0].map((wait) => {
        tf.env().set('COMPILE_AFTER_RUNS', wait);
        return runOn((x) => model.execute(x, 'y'), 24 * batch, weights.length);
      });
      expect(compiled).toBeCloseTo(interpreted, 3);
      usage.push(tf.memory());
    }
    expect(programs()).toBe(8);
    const [first, last] = [usage[0], usage[7]];
    expect(last.numPackedBytes - before.numPackedBytes).toBeLessThanOrEqual(4 * SIDE * weights.length);
    expect(last.numProgramBytes - first.numProgramBytes).toBeLessThan(7 * 60_000);
    // A replayed program holds its scalars. Drafts, from the fifth size on, hold what nodes compute from weights.
    if (backend === 'wasm')
      expect(last.numDataBuffers).toBe(first.numDataBuffers + Number(nodes[0].op === 'Mul'));
    model.dispose();
    expect(tf.memory()).toEqual(before);
  });
});
