import {execFile} from 'node:child_process';
import {createRequire} from 'node:module';
import {promisify} from 'node:util';
import {build, type Plugin} from 'esbuild';
import {beforeAll, describe, expect, it} from 'vitest';
import {peerPath} from '../../peers/index.mjs';
import {launchChromium, noBrowser, serve} from '../browser/harness/index.mjs';
import {ensureBuilt, ROOT} from '../support/built.js';
import {expectClose} from '../support/closeness.js';

async function runLibraries(...flags: string[]) {
  const {stdout} = await promisify(execFile)(process.execPath, [...flags, 'test/swap/apps/libraries.mjs'], {
    cwd: ROOT,
  });
  return JSON.parse(stdout.trim().split('\n').at(-1)!);
}

/** Numbers must be close, and all else the same. */
function expectAlike(ours: any, theirs: any) {
  if (typeof theirs === 'number') return expectClose([ours], [theirs], 1e-3);
  if (typeof theirs !== 'object' || !theirs) return expect(ours).toBe(theirs);
  expect(Object.keys(ours)).toEqual(Object.keys(theirs));
  for (const name in theirs) expectAlike(ours[name], theirs[name]);
}

beforeAll(() => ensureBuilt());

describe('in Node.js, an unmodified library gives its results on TensorFlow.js:', () => {
  let expected: any;
  let actual: any;

  beforeAll(async () => {
    [expected, actual] = await Promise.all([runLibraries(), runLibraries('--import', 'tenonjs/register')]);
    expect([expected.isTenon, actual.isTenon]).toEqual([false, true]);
  });

  it('face-api', () => {
    expect(expected.faces.length).toBeGreaterThan(1);
    expectAlike(actual.faces, expected.faces);
  });

  it('human', () => {
    const {face, body, object} = expected.human;
    expect([face, body, object].map(({length}) => length > 0)).toEqual([true, true, true]);
    expectAlike(actual.human, expected.human);
  });

  it('knn-classifier', () => {
    expect(new Set(expected.knn.map(({label}: any) => label)).size).toBe(2);
    expect(actual.knn).toEqual(expected.knn);
  });
});

it.skipIf(noBrowser)(
  'in Chromium, face-api bundled with the plugin gives its results on TensorFlow.js',
  async () => {
    const files: Record<string, string> = {
      '/index.html': '<!doctype html><script type="module" src="/page.js"></script>',
    };
    const folders = {
      '/face-api/': peerPath('@vladmandic/face-api'),
      '/wasm/': peerPath('@tensorflow/tfjs-backend-wasm/dist'),
    };
    const [server, browser] = await Promise.all([serve({files, folders}), launchChromium()]);
    const runBundle = async (plugins: Plugin[]) => {
      const entryPoints = ['test/swap/apps/faces.page.mjs'];
      const {outputFiles} = await build({
        absWorkingDir: ROOT,
        entryPoints,
        bundle: true,
        format: 'esm',
        plugins,
        write: false,
        logLevel: 'error',
      });
      files['/page.js'] = outputFiles[0].text;
      const page = await browser.newPage();
      await page.goto(server.url);
      return page.evaluate('findFaces()');
    };
    try {
      const {tenon} = createRequire(import.meta.url)('tenonjs/bundler');
      const [expected, actual] = [await runBundle([]), await runBundle([tenon.esbuild()])];
      expect([expected.isTenon, actual.isTenon, expected.faces.length > 0]).toEqual([false, true, true]);
      expectAlike(actual.faces, expected.faces);
    } finally {
      await Promise.all([browser.close(), server.close()]);
    }
  },
);
