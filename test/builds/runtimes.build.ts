import {cpSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, onTestFinished, test} from 'vitest';
import {requirePeer} from '../../peers/index.mjs';
import {CHROMIUM} from '../browser/harness/index.mjs';
import {binaryIn, loggedBy, makeProject, recipe} from './project.js';

const {path, write, run, tenon} = makeProject();

const PROGRAMS = {bun: binaryIn('@oven', 'bin/bun'), deno: binaryIn('@deno', 'deno')};
const NODE_26 = join(process.env.TENON_NODE_26 ?? '', 'bin/node');
const [bun, oldBun, deno, oldDeno] = recipe('Bun and Deno').commands.map(([name, ...args]) => [
  PROGRAMS[name],
  ...args,
]);

const OLD_APP = `import {createRequire} from 'node:module';
  import * as tf from '@tensorflow/tfjs';
  import {engine} from '@tensorflow/tfjs-core';
  import '@tensorflow/tfjs-core/dist/public/chained_ops/register_all_chained_ops';
  import {fromLibrary} from 'library';
  const required = createRequire(import.meta.url)('@tensorflow/tfjs-node');
  const engines = new Set([tf.engine(), engine(), required.engine(), fromLibrary, (await import('tenonjs')).engine()]);
  const refusal = await import('@tensorflow/tfjs-layers/dist/engine/topology').catch((error) => error.message);
  console.log(JSON.stringify([engines.size, tf.matMul([[1, 2]], [[3], [4]]).arraySync(), tf.getBackend(), refusal]));`;

describe.each([
  ['Node.js 26', [NODE_26, 'app.js'], [NODE_26, '--import', 'tenonjs/register', 'old-app.js']],
  ['Bun', bun, oldBun],
  ['Deno', deno, oldDeno],
])('%s', (name, [program, ...plainly], [, ...swapping]) => {
  const isAbsent = name === 'Node.js 26' && !process.env.TENON_NODE_26 && !process.env.CI;

  test.skipIf(isAbsent)('runs a model from its files', async () => {
    write(recipe('A server in one file').files);
    expect(await run(program, ...plainly)).toEqual({stdout: '[[11]]\n', stderr: ''});
  });

  test.skipIf(isAbsent)('swaps TensorFlow.js for import and require, with no warning', async () => {
    write({
      'old-app.js': OLD_APP,
      'node_modules/library/package.json': '{"name": "library", "version": "1.0.0"}',
      'node_modules/library/index.js': `exports.fromLibrary = require('@tensorflow/tfjs-core').engine();`,
    });
    const {stdout, stderr} = await run(program, ...swapping);
    expect([JSON.parse(stdout), stderr]).toEqual([
      [1, [[11]], 'wasm', expect.stringContaining("Use 'tenonjs/layers'")],
      '',
    ]);
  });
});

test('a script tag gives a page the library', async () => {
  write({'site/index.html': recipe('A script tag').files['index.html']});
  cpSync(path('node_modules/tenonjs/dist/tenon.min.js'), path('site/tenon.min.js'));
  expect(await loggedBy(path('site'))).toEqual([[11]]);
});

test("an extension's service worker answers its page", async () => {
  const {files, commands} = recipe('An extension');
  write({...files, 'public/page.html': '<!doctype html>'});
  await tenon(...commands[0].slice(1));
  const context = await requirePeer('playwright-core').chromium.launchPersistentContext(path('profile'), {
    executablePath: CHROMIUM,
    ignoreDefaultArgs: ['--disable-extensions'],
    args: [`--disable-extensions-except=${path('public')}`, `--load-extension=${path('public')}`],
  });
  onTestFinished(() => context.close());
  const worker =
    context.serviceWorkers()[0] ?? (await context.waitForEvent('serviceworker', {timeout: 60_000}));
  const page = await context.newPage();
  await page.goto(worker.url().replace('background.js', 'page.html'));
  expect(await page.evaluate('chrome.runtime.sendMessage([[1, 2]])')).toEqual([[11]]);
});

describe("Cloudflare's workerd", () => {
  /** Runs the first module's `test`, and gives what it prints. */
  async function inWorkerd(modules: Record<string, string>) {
    const list = Object.entries(modules).map(
      ([name, kind]) => `(name = "${name}", ${kind} = embed "${name}")`,
    );
    write({
      'config.capnp': `using Workerd = import "/workerd/workerd.capnp";
        const config :Workerd.Config = (services = [(name = "main", worker = (modules = [${list}], compatibilityDate = "2025-01-01"))]);`,
    });
    const {stdout, stderr} = await run(binaryIn('@cloudflare', 'bin/workerd'), 'test', 'config.capnp');
    return stdout + stderr;
  }

  test('runs a model that is compiled ahead', async () => {
    const {files, commands} = recipe('Cloudflare Workers');
    write({
      ...files,
      'test.js': `import worker from './index.js';
        const answer = () => worker.fetch({json: async () => [1, 2]});
        export default {test: async () => console.log('Answer', await (await answer()).text())};`,
    });
    await tenon(...commands[0].slice(1));
    const printed = await inWorkerd({
      'test.js': 'esModule',
      'index.js': 'esModule',
      'model-wasm/index.js': 'esModule',
      'model-wasm/model.wasm': 'wasm',
      'model-wasm/weights.bin': 'data',
    });
    expect(printed).toContain('Answer [11]');
  });

  test('runs the library on cpu', async () => {
    write({
      'source.js': `import * as tf from 'tenonjs';
        export default {test: () => console.log('Answer', tf.matMul([[1, 2]], [[3], [4]]).dataSync()[0], tf.getBackend())};`,
    });
    const flags = ['--bundle', '--minify', '--format=esm', '--conditions=workerd,worker,browser'];
    await run(
      join(import.meta.dirname, '../../node_modules/.bin/esbuild'),
      'source.js',
      ...flags,
      '--outfile=whole.js',
    );
    expect(await inWorkerd({'whole.js': 'esModule'})).toContain('Answer 11 cpu');
  });
});
