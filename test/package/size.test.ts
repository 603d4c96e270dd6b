import {execFileSync} from 'node:child_process';
import {resolve} from 'node:path';
import {gzipSync} from 'node:zlib';
import {build} from 'esbuild';
import {beforeAll, expect, test} from 'vitest';
import {ensureBuilt, ROOT} from '../support/built.js';

beforeAll(() => ensureBuilt());

/** What plain esbuild makes of a page. */
async function bundle(contents: string) {
  const options = {bundle: true, minify: true, format: 'esm', write: false, logLevel: 'error'} as const;
  return (await build({stdin: {contents, resolveDir: ROOT}, ...options})).outputFiles[0].text;
}

test('a page that adds two tensors works, in 8 kB gzipped', async () => {
  const code = await bundle(`
    import {add, registerBackend, registerKernel, tensor} from 'tenonjs/core';
    import {addKernel, createBackend} from 'tenonjs/backend/cpu/kernels';
    registerBackend('cpu', createBackend);
    registerKernel(addKernel);
    console.log(add(tensor([1, 2]), tensor([10, 20])).dataSync().join());`);
  expect(`${execFileSync(process.execPath, ['--input-type=module'], {input: code})}`).toBe('11,22\n');
  expect(gzipSync(code, {level: 9}).length).toBeLessThanOrEqual(8000);
});

test('an op works in a page whose model formats load the same op late', async () => {
  const code = await bundle(`
    import {atanh} from 'tenonjs/core';
    import 'tenonjs/backend/cpu';
    import {loadGraphModel} from 'tenonjs/graph';
    globalThis.load = loadGraphModel;
    console.log(atanh(0).dataSync().join());`);
  expect(`${execFileSync(process.execPath, ['--input-type=module'], {input: code})}`).toBe('0\n');
});

test('only a page that reads CSV holds the library that splits it', async () => {
  const [plain, reading] = await Promise.all(
    ['array', 'csv'].map((name) => bundle(`import {${name}} from 'tenonjs/data'; ${name}(input);`)),
  );
  expect([plain, reading].map((code) => code.includes('CSV_QUOTE_NOT_CLOSED'))).toEqual([false, true]);
});

test.each([
  'core',
  'layers/parts',
  ...['cpu', 'wasm', 'webgl', 'webgpu'].map((name) => `backend/${name}/kernels`),
])('tenonjs/%s costs nothing until something of it is used', async (entry) => {
  // esbuild drops unused files whole, so this makes it look inside each. Every program needs core's.
  const {metafile} = await build({
    stdin: {contents: `import 'tenonjs/${entry}';`, resolveDir: ROOT},
    bundle: true,
    format: 'esm',
    write: false,
    metafile: true,
    logLevel: 'error',
    plugins: [
      {
        name: 'keep-files',
        setup: (plugin) =>
          plugin.onResolve({filter: /^\./}, ({path, resolveDir}) =>
            resolveDir.includes('node_modules')
              ? undefined
              : {path: resolve(resolveDir, path), sideEffects: true},
          ),
      },
    ],
  });
  const kept = Object.entries(Object.values(metafile.outputs)[0].inputs).filter(
    ([path, {bytesInOutput}]) => bytesInOutput > 0 && /^dist.esm.(?!core)/.test(path),
  );
  expect(kept.map(([path]) => path)).toEqual([]);
});
