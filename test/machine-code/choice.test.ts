// Which target runs, what happens where none can, and how long code lives.
import {spawnSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import * as tf from 'tenonjs';
import {afterEach, beforeAll, describe, expect, it, vi} from 'vitest';
import type {WasmBackend} from '../../src/backends/wasm/backend.js';
import {Threads} from '../../src/backends/wasm/runtime/threads.js';
import {whyNot} from '../../src/codegen/x64/features.js';
import {fileHandler, MODELS, photoInputs} from '../models/catalogue.mjs';
import {ensureBuilt, ROOT} from '../support/built.js';
import {awaitThreads} from '../wasm/witness.js';
import {MACHINE_TARGETS} from './targets.js';

const WIDEST = MACHINE_TARGETS.at(-1)?.name;

describe('the processor and the system', () => {
  const processor = (changes = {}) => {
    const answers = {0: [13], 1: [0, 0, -1], 7: [0, -1], xgetbv: [0xe7], ...changes};
    return (instruction, leaf) => Int32Array.from(answers[instruction === 'cpuid' ? leaf : instruction]);
  };

  it.each([
    ['avx512', {}, undefined],
    ['avx2', {7: [0, 0x28]}, undefined],
    ['avx512', {7: [0, 0x28]}, 'the processor lacks AVX512F, AVX512DQ, AVX512BW, AVX512VL'],
    ['avx2', {1: [0, 0, ~(1 << 12)]}, 'the processor lacks FMA'],
    ['avx2', {0: [6]}, 'the processor lacks AVX2, BMI1'],
    ['avx2', {1: [0, 0, ~(1 << 27)], xgetbv: undefined}, 'the processor lacks XSAVE'],
    ['avx512', {xgetbv: [7]}, 'the system has not enabled the registers of avx512'],
  ])('are asked about %s: %j', (set: any, changes, reason) => {
    expect(whyNot(set, processor(changes))).toBe(reason);
  });
});

describe.skipIf(!WIDEST)('machine code', () => {
  beforeAll(() => tf.setBackend('wasm'));
  afterEach(() => {
    vi.restoreAllMocks();
    tf.env().set('TENON_TARGET', 'auto');
  });

  /** The instruction sets and the modules of the launches in an action. */
  function launchesOf(action: () => tf.TensorContainer) {
    const spy = vi.spyOn(Threads.prototype, 'callFunction');
    tf.dispose(action());
    const sets = new Set(
      spy.mock.calls.map(([, , , {target}]) => (target.load ? target.name.split(' ')[0] : 'wasm')),
    );
    const modules = spy.mock.calls.map(([module]) => module);
    spy.mockRestore();
    return {sets: [...sets], modules};
  }
  const square = (x: tf.Tensor) => tf.matMul(x, x);

  it('runs large calls and programs by default, and leaves small calls to wasm', () => {
    const [small, large] = [tf.ones([5, 5]), tf.ones([100, 100])];
    expect(launchesOf(() => square(small)).sets).toEqual(['wasm']);
    expect(launchesOf(() => square(large)).sets).toEqual([WIDEST]);
    expect(launchesOf(() => tf.jit(square)(small)).sets).toEqual([WIDEST]);
  });

  it("takes over from wasm after a graph model's first run", async () => {
    const entry = MODELS.find(({name}) => name === 'emotion');
    const model = await tf.loadGraphModel(fileHandler(entry));
    const inputs = photoInputs(tf, entry);
    expect([0, 1].map(() => launchesOf(() => model.execute(inputs)).sets)).toEqual([['wasm'], [WIDEST]]);
    model.dispose();
  });

  it('follows the flag, in programs that were compiled before it changed too', () => {
    const [x, compiled] = [tf.ones([5, 5]), tf.jit(square)];
    for (const name of ['wasm', ...MACHINE_TARGETS.map((target) => target.name)]) {
      tf.env().set('TENON_TARGET', name);
      expect(launchesOf(() => [square(x), compiled(x)]).sets).toEqual([name]);
    }
  });

  it('refuses a flag that names no target, and goes on as before', () => {
    tf.env().set('TENON_TARGET', 'wasm');
    expect(() => tf.env().set('TENON_TARGET', 'neon')).toThrow(
      "must be auto, wasm, avx2 or avx512, but is 'neon'",
    );
    expect(launchesOf(() => square(tf.ones([100, 100]))).sets).toEqual(['wasm']);
  });

  it('lies in pages that cannot be written, and is freed with its program', () => {
    const compiled = tf.jit(square);
    const x = tf.ones([9, 9]);
    const module = launchesOf(() => compiled(x)).modules.at(-1)!;
    const [, low, high] = module.locate(0);
    const address = low + high * 2 ** 32;
    const permissions = () =>
      [...readFileSync('/proc/self/maps', 'utf8').matchAll(/^(\w+)-(\w+) (\S+)/gm)].find(
        ([, start, end]) => parseInt(start, 16) <= address && address < parseInt(end, 16),
      )?.[3];
    expect(permissions()).toBe('r-xp');
    compiled.dispose();
    expect(permissions()).not.toBe('r-xp');
    expect(() => module.call(0, 0, 0, 1, 0)).toThrow('has been freed');
  });

  it.each(MACHINE_TARGETS)('$name gives the same bits on any number of threads', async ({name}) => {
    tf.env().set('TENON_TARGET', name);
    const weights = (...shape: number[]) => tf.randomUniform(shape, -0.2, 0.2, 'float32', 1) as tf.Tensor4D;
    const x = weights(2, 96, 96, 24);
    const layers = (y) => {
      const wide = tf.relu(tf.conv2d(y, weights(3, 3, 24, 48), 1, 'same'));
      return tf.softmax(
        tf.conv2d(
          tf.depthwiseConv2d(wide, weights(3, 3, 48, 1), 1, 'same'),
          weights(1, 1, 48, 20),
          1,
          'same',
        ),
      );
    };
    const work = (y) =>
      tf.concat([
        layers(y).flatten(),
        tf
          .grad((z) => layers(z).square().sum())(y)
          .flatten(),
      ]);
    const compiled = tf.jit(work);
    const results = [];
    for (const count of [1, 2, 3]) {
      await awaitThreads(count);
      results.push(
        Buffer.concat([work, compiled].map((each) => Buffer.from(tf.tidy(() => each(x).dataSync()).buffer))),
      );
    }
    expect(results.map((bytes) => bytes.equals(results[0]))).toEqual([true, true, true]);
    expect((tf.backend() as WasmBackend).runtime.threads.pool?.workers).toHaveLength(2);
    tf.setThreadsCount(1);
  });
});

describe.skipIf(!WIDEST)('a process', () => {
  beforeAll(() => ensureBuilt());
  const NO_KOFFI = `const Module = require('module'), resolve = Module._resolveFilename;
    Module._resolveFilename = (name, ...rest) => resolve(name === 'koffi' ? 'not-installed' : name, ...rest);`;
  const NO_EXECUTION = `const koffi = require('koffi'), {load} = koffi;
    require.cache[require.resolve('koffi')].exports = {...koffi, load: (path) => ({
      func: (name, ...types) => (name === 'mprotect' ? () => -1 : load(path).func(name, ...types))})};`;
  const PRODUCT = `const tf = require('tenonjs'), x = tf.ones([99, 99]); console.log(tf.jit(tf.matMul)(x, x).dataSync()[0]);`;
  const DOCTOR = `process.argv.splice(1, 0, 'doctor', '--json'); require('./dist/node/cli.cjs');`;
  const run = (script: string, target = '') =>
    spawnSync(process.execPath, ['--input-type=commonjs', '-e', script], {
      cwd: ROOT,
      encoding: 'utf8',
      env: {...process.env, TENON_TARGET: target},
    });

  it.each([
    ['koffi', NO_KOFFI, 'the optional dependency koffi does not load'],
    ['executable memory', NO_EXECUTION, 'the system refuses executable memory'],
  ])('without %s runs wasm, says why, and refuses to name another target', (_, setup, reason) => {
    expect(run(setup + PRODUCT)).toMatchObject({stdout: '99\n', stderr: ''});
    expect(JSON.parse(run(setup + DOCTOR).stdout).target).toMatchObject({
      name: 'wasm',
      note: expect.stringContaining(reason),
    });
    expect(run(setup + PRODUCT, 'avx2').stderr).toContain(`TENON_TARGET names avx2, but ${reason}`);
  });

  it('takes its target from the environment, in any letter case', () => {
    expect(JSON.parse(run(DOCTOR, 'AVX2').stdout).target.note).toBe('avx2, since TENON_TARGET names it');
  });

  it('runs machine code in one worker thread after another, each with threads of its own', () => {
    const job = `const tf = require('tenonjs'); tf.setThreadsCount(2); const x = tf.ones([700, 700]);
      for (let round = 0; round < 9; round++) tf.matMul(x, x).dispose();
      require('worker_threads').parentPort.postMessage(tf.matMul(x, x).dataSync()[0]);`;
    const script = `const {Worker} = require('worker_threads'), {once} = require('events');
      (async () => { for (let turn = 0; turn < 3; turn++) {
        const worker = new Worker(${JSON.stringify(job)}, {eval: true});
        console.log(...await once(worker, 'message')); await worker.terminate(); } })();`;
    expect(run(script)).toMatchObject({status: 0, stdout: '700\n700\n700\n'});
  });
});

describe.skipIf(!WIDEST)('a worker that is loading koffi, which aborts the process if it is cut off', () => {
  it.each(['', 'process.exit()', 'tf.setThreadsCount(1)'])('is waited for at the end of `%s`', (ending) => {
    ensureBuilt();
    const code = `const tf = require('tenonjs');
      tf.setThreadsCount(2);
      const [x, began] = [tf.ones([600, 600]), new Int32Array(new SharedArrayBuffer(4))];
      tf.add(x, x);
      const slowly = (began) => {
        Atomics.store(began, 0, 1);
        Atomics.wait(began, 0, 1, 500);
        process.getBuiltinModule('node:fs').writeSync(1, 'loaded');
        throw new Error('It takes no work.');
      };
      tf.backend().runtime.threads.connect({source: slowly.toString(), argument: began});
      while (!Atomics.load(began, 0)) tf.matMul(x, x).dispose();
      ${ending}`;
    const ended = spawnSync(process.execPath, ['-e', code], {cwd: ROOT, encoding: 'utf8', timeout: 60_000});
    expect(ended).toMatchObject({status: 0, stdout: 'loaded'});
  });
});
