import {spawnSync} from 'node:child_process';
import {join} from 'node:path';
import * as tf from 'tenonjs/node';
import {describe, expect, test} from 'vitest';
import {findLibrary, howToInstall, searchPlaces} from '../../src/backends/tensorflow/library/search.js';
import {folderOf} from '../io/sample.js';
import {describeBackends} from '../support/backends.js';
import {ensureBuilt, ROOT} from '../support/built.js';
import {noLibrary} from './library.js';

/** Runs the body of an async function of the built package, in a process of its own. */
function runApart(body: string, variables = {}) {
  ensureBuilt();
  const code = `const tf = require('tenonjs/node'); (async () => {${body}})();`;
  // A young generation that may grow would add 30 MB at a time of its own choosing.
  return spawnSync(process.execPath, ['--expose-gc', '--max-semi-space-size=1', '-e', code], {
    cwd: ROOT,
    encoding: 'utf8',
    env: {...process.env, ...variables},
  });
}

describe.skipIf(process.platform !== 'linux')('the search for libtensorflow', () => {
  const wheel = 'lib/python3.12/site-packages/tensorflow/libtensorflow_cc.so.2';
  test.each([
    ['TENON_LIBTENSORFLOW', 'any.so', 'any.so'],
    ['TENON_LIBTENSORFLOW', '', 'lib/libtensorflow.so.2'],
    ['CONDA_PREFIX', '', 'lib/libtensorflow.so.2'],
    ['VIRTUAL_ENV', '', wheel],
    ['PATH', 'bin', wheel],
    ['LD_LIBRARY_PATH', 'x', 'x/libtensorflow.so'],
  ])('follows %s to %s', (variable, value, file) => {
    const prefix = folderOf({[file]: '', 'bin/python3': ''});
    expect(findLibrary(searchPlaces({[variable]: join(prefix, value)}))).toBe(join(prefix, file));
  });

  test.each([
    ['linux', 'x64', /conda-forge.*`pip install tensorflow-cpu`/],
    ['linux', 'arm64', /`pip install tensorflow`/],
    ['darwin', 'arm64', /install\/lang_c.*`pip install tensorflow`/],
    ['win32', 'x64', /^(?!.*(pip|conda)).*install\/lang_c/],
  ])('names packages that exist for %s on %s', (platform, arch, advice) => {
    expect(howToInstall(platform, arch)).toMatch(advice);
  });

  test.each([
    [{}, /libtensorflow is not in .*my net\. Install it with `micromamba/],
    [{'libtensorflow.so': 'text'}, /my net\/libtensorflow\.so cannot be loaded/],
  ])('says what is wrong, and wasm goes on: %#', (files, message) => {
    const {stdout, stderr} = runApart(
      `console.log(await tf.setBackend('tensorflow'), tf.add(1, 2).arraySync(), tf.getBackend());`,
      {TENON_LIBTENSORFLOW: folderOf(files), FORCE_COLOR: '0'},
    );
    expect(stdout).toBe('false 3 wasm\n');
    expect(stderr).toMatch(message);
  });
});

describe.skipIf(noLibrary)('with libtensorflow', () => {
  describeBackends(
    'tensors',
    () => {
      test('of 64 MB cross once each way in a chain of 100 ops', () => {
        const before: any = tf.memory();
        let x = tf.tensor(new Float32Array(2 ** 24).fill(3));
        for (let round = 0; round < 20; round++) {
          const next = tf.tidy(() => x.clone().add(tf.onesLike(x)).sub(tf.zerosLike(x)));
          x.dispose();
          x = next;
        }
        expect(x.dataSync().at(-1)).toBe(23);
        expect(tf.memory()).toMatchObject({uploads: before.uploads + 1, downloads: before.downloads + 1});
      });

      test("that TensorFlow refuses give an error in the op's name, and no leak", () => {
        const [x, indices] = [tf.tensor([1, 2]), tf.tensor([7], [1], 'int32')];
        const {numDataBuffers} = tf.memory();
        expect(() => tf.gather(x, indices)).toThrow(/^gather: .*7 is not in \[0, 2\)/);
        expect(tf.memory().numDataBuffers).toBe(numDataBuffers);
        expect(x.neg().arraySync()).toEqual([-1, -2]);
      });
    },
    ['tensorflow'],
  );

  test('successive workers run it or say how to, and the process ends cleanly', () => {
    const work = `
      const tf = require('tenonjs/node');
      tf.setBackend('tensorflow').then((works) => {
        if (works) tf.conv2d(tf.ones([1, 64, 64, 8]), tf.ones([3, 3, 8, 8]), 1, 'same').dataSync();
        console.log(String(works && tf.ones([200, 200]).matMul(tf.ones([200, 200])).max().arraySync()));
      });`;
    const program = `
      const {Worker} = require('node:worker_threads');
      for (let round = 0; round < 6; round++)
        await require('node:events').once(new Worker(${JSON.stringify(work)}, {eval: true}), 'exit');`;
    let {stdout, stderr, status} = runApart(program);
    const preload = /a worker thread cannot safely.*LD_PRELOAD=(\S+)/.exec(stderr)?.[1];
    if (preload) {
      expect([status, stdout]).toEqual([0, 'false\n'.repeat(6)]);
      ({stdout, stderr, status} = runApart(program, {LD_PRELOAD: preload}));
    }
    expect([status, stdout], stderr).toEqual([0, '200\n'.repeat(6)]);
  });

  test.each([
    ['ops and reads', 40_000, 8, 'tf.tidy(() => tf.tensor([round, 2]).neg().sum().dataSync());'],
    [
      'leaked tensors of 16 MB',
      40,
      160,
      'tf.ones([2 ** 22]); gc(); await new Promise((resume) => setTimeout(resume));',
    ],
  ])('memory stays flat over many %s, and the process ends cleanly', (_, rounds, megabytes, step) => {
    const {stdout, stderr, status} = runApart(`
      await tf.setBackend('tensorflow');
      const megabytesAfter = async (rounds) => {
        for (let round = 0; round < rounds; round++) {${step}}
        gc();
        return process.memoryUsage.rss() / 1e6;
      };
      const warm = await megabytesAfter(${rounds});
      console.log(String((await megabytesAfter(${rounds})) - warm));`);
    expect([status, stderr]).toEqual([0, '']);
    expect(parseFloat(stdout)).toBeLessThan(megabytes);
  });
});
