// Runs every block of JavaScript in the manual, in a folder that has the files that they name.
import {execFile} from 'node:child_process';
import {cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {promisify} from 'node:util';
import * as tf from 'tenonjs';
import {afterAll, beforeAll, describe, expect, it} from 'vitest';
import {launchChromium, noBrowser, openPage} from '../browser/harness/index.mjs';
import {artifacts, ints, node, placeholder} from '../graph/build.js';
import {PHOTO} from '../models/catalogue.mjs';
import {noLibrary} from '../tensorflow/library.js';
import {ensureBuilt, ROOT} from '../support/built.js';
import {blocksIn, sourceExamples} from './pages.js';

const NEEDS_BROWSER = /indexeddb:|fromPixels|webcam|document\.|'webg(l|pu)'/;
const NEEDS_LIBRARY = /loadSavedModel/;

// The recipes and the tutorial are whole projects, which test/builds makes.
const blocks = blocksIn('js').filter(({name}) => !/^docs.(recipes|tutorial)/.test(name));
let folder: string;

/** Runs Node.js in the folder, and fails with what it printed unless it exits with 0. */
const runNode = (...args: string[]) => promisify(execFile)(process.execPath, args, {cwd: folder});

beforeAll(async () => {
  ensureBuilt();
  folder = mkdtempSync(join(tmpdir(), 'tenon-docs-'));
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/tenonjs'));
  const nodes = [
    placeholder('input', 'float32', [1, 224, 224, 3]),
    node('scores', 'Mean', ['input', 'axes']),
  ];
  const classifier = tf.loadGraphModelSync(tf.io.fromMemorySync(artifacts(nodes, {axes: ints([1, 2])})));
  for (const path of ['models/classifier', 'path/or/url', 'public/face'])
    await classifier.save(`file://${join(folder, path)}`);
  await runNode(join(ROOT, 'dist/node/cli.cjs'), 'compile', 'public/face', '--out', 'face-wasm');
  const copies = {
    'photo.jpg': PHOTO,
    export: join(ROOT, 'test/tensorflow/fixtures/saved-model'),
    'model.keras': join(ROOT, 'test/layers/fixtures/keras/recurrent.keras'),
    'model.onnx': join(ROOT, 'test/formats/fixtures/onnx/mobilenet.onnx'),
    'model.tflite': join(ROOT, 'test/formats/tflite/models/classifier-uint8.tflite'),
    'given.mjs': join(ROOT, 'test/docs/given.mjs'),
  };
  for (const [name, source] of Object.entries(copies)) cpSync(source, join(folder, name), {recursive: true});
  writeFileSync(join(folder, 'houses.csv'), 'rooms,floors,price\n0.3,0.1,1.2\n0.5,0.2,2\n');
  writeFileSync(
    join(folder, 'given-node.mjs'),
    "import './given.mjs';\nglobalThis.tf = await import('tenonjs/node');\n",
  );
});

afterAll(() => rmSync(folder, {recursive: true}));

describe('the example in Node.js at', () => {
  for (const [index, {name, code}] of blocks.entries()) {
    if (NEEDS_BROWSER.test(code)) continue;
    it.skipIf(noLibrary && NEEDS_LIBRARY.test(code))(`${name} runs to its end`, async () => {
      writeFileSync(join(folder, `example-${index}.mjs`), `${code}\nconsole.log('The end.');\n`);
      // An example that imports what it needs gets nothing else that could register a backend for it.
      const given = code.includes('tenonjs/core') ? [] : ['--import', './given-node.mjs'];
      expect((await runNode(...given, `example-${index}.mjs`)).stdout).toMatch(/The end\.\n$/);
    });
  }
});

it("the README's first example needs nothing but the package", async () => {
  writeFileSync(join(folder, 'first.mjs'), blocks[0].code);
  expect(Number(/[\d.]+/.exec((await runNode('first.mjs')).stdout))).toBeCloseTo(21, 1);
});

it('the examples of the API reference give the values in their comments', async () => {
  const checked = sourceExamples().map(
    (code) => `{\n${code.replace(/^(.*); \/\/ (.*)$/gm, 'deepStrictEqual($1, $2);')}\n}`,
  );
  expect(checked.length).toBeGreaterThan(40);
  writeFileSync(
    join(folder, 'reference.mjs'),
    [`import {deepStrictEqual} from 'node:assert';`, ...checked].join('\n'),
  );
  await runNode('--import', './given-node.mjs', 'reference.mjs');
});

describe.skipIf(noBrowser)('the example in a browser at', () => {
  let browser: any;
  beforeAll(async () => {
    browser = await launchChromium(['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream']);
  });
  afterAll(() => browser.close());

  it.each(blocks.filter(({code}) => NEEDS_BROWSER.test(code)))('$name runs to its end', async ({code}) => {
    const path = join(folder, 'page.mjs');
    writeFileSync(path, `import './given.mjs';\n${code}\nexport const end = () => 'The end.';\n`);
    const {call, close} = await openPage(path, {
      browser,
      folders: {'/model/': join(folder, 'models/classifier')},
    });
    try {
      expect(await call('end')).toBe('The end.');
    } finally {
      await close();
    }
  });
});
