import {existsSync, readFileSync, statSync} from 'node:fs';
import {pathToFileURL} from 'node:url';
import {gzipSync} from 'node:zlib';
import * as tf from 'tenonjs';
import {describe, expect, test} from 'vitest';
import {launchChromium, noBrowser, serve} from '../browser/harness/index.mjs';
import {disagreement, outputsOf, photoInputs, photoValues} from '../models/catalogue.mjs';
import {makeWorkspace, modelNamed} from './workspace.js';

const {folder, path, write, writeGraph, tenon, run} = makeWorkspace();
const compiled = async (...args: string[]) =>
  expect(await tenon('compile', ...args)).toMatchObject({status: 0, stderr: ''});

test.each(['blazeface', 'emotion', 'movenet-lightning'])(
  '%s gives the outputs of the library, from weights no larger',
  async (name) => {
    const entry = modelNamed(name);
    await compiled(entry.path, '--out', name);
    const {load} = await import(pathToFileURL(path(`${name}/index.js`)).href);
    const model = await load();
    const inputs = Object.fromEntries(
      Object.entries(entry.inputs).map(([key, input]) => [key, photoValues(input)]),
    );
    model.run(inputs);
    const actual = Object.values(model.run(inputs)).map(({shape, data}) => ({shape, values: data}));
    const expected = await outputsOf(await tf.loadGraphModel(entry.path), photoInputs(tf, entry));
    expect(disagreement(entry, actual, expected)).toBeUndefined();
    expect(statSync(path(`${name}/weights.bin`)).size).toBeLessThanOrEqual(
      statSync(entry.path.replace(/json$/, 'bin')).size,
    );
    expect(() => model.run({})).toThrow(/the input '.*' needs \d+ values/);
    await expect(load({weights: new Uint8Array(3)})).rejects.toThrow(/weights must be \d+ bytes/);
  },
);

test("blazeface's glue and wasm take 15 kB gzipped at most, and import nothing", async () => {
  const [glue, ...modules] = ['index.js', 'model.wasm', 'model.relaxed.wasm'].map((file) =>
    readFileSync(path(`blazeface/${file}`)),
  );
  for (const wasm of modules)
    expect(gzipSync(glue).length + gzipSync(wasm).length).toBeLessThanOrEqual(15_000);
  expect(`${glue}`).not.toMatch(/\bimport\s*[({"'*]|require\(/);
});

test('takes a shape, an imported module and hostile names, and gives inputs and booleans as outputs', async () => {
  const hostile = `"'\`\${process.exit(7)}*/\n</script>`;
  const model = writeGraph('names', [
    {name: hostile, op: 'Square', input: ['x']},
    {name: '__proto__', op: 'Greater', input: [hostile, 'x']},
  ]);
  await compiled(
    model,
    '-o',
    'names-out',
    '--shape',
    'x=2,2',
    ...[hostile, '__proto__', 'x'].flatMap((name) => ['--output', name]),
  );
  const printed = await run(
    write(
      'use.js',
      `import {readFileSync} from 'node:fs';
      import {load} from './names-out/index.js';
      const wasm = new WebAssembly.Module(readFileSync('names-out/model.wasm'));
      WebAssembly.compile = undefined;
      const outputs = (await load({wasm})).run({x: [0.5, 2, -1, 1]});
      console.log(JSON.stringify(Object.entries(outputs).map(([name, {shape, data}]) => [name, shape, [...data]])));`,
    ),
  );
  expect(printed).toEqual([
    [hostile, [2, 2], [0.25, 4, 1, 1]],
    ['__proto__', [2, 2], [0, 1, 1, 0]],
    ['x', [2, 2], [0.5, 2, -1, 1]],
  ]);
  expect(readFileSync(path('names-out/index.d.ts'), 'utf8')).toContain(JSON.stringify(hostile));
});

test('refuses value-dependent nodes by name, writes nothing, and compiles the model cut before them', async () => {
  const model = writeGraph('dynamic', [
    {name: 'mask', op: 'IsNan', input: ['x']},
    {name: 'places', op: 'Where', input: ['mask']},
    {name: 'y', op: 'Neg', input: ['places']},
  ]);
  const {status, stderr} = await tenon('compile', model, '-o', 'dynamic-out');
  expect([status, existsSync(path('dynamic-out'))]).toEqual([1, false]);
  expect(stderr).toMatch(/: places \(Where\)\. Use `tenon bundle`.*--output/);
  await compiled(model, '-o', 'dynamic-out', '--output', 'mask');
});

test('asks for a shape that the model leaves free, and refuses one that it rules out', async () => {
  const fixed = writeGraph('fixed', [{name: 'y', op: 'Neg', input: ['x']}]);
  expect((await tenon('compile', fixed, '-o', 'free-out', '--shape', '1,3')).stderr).toMatch(
    /must have the shape \[-1,2\]/,
  );
  const model = writeGraph('free', [
    {name: 'z', op: 'Placeholder'},
    {name: 'y', op: 'Add', input: ['x', 'z']},
  ]);
  expect((await tenon('compile', model, '-o', 'free-out')).stderr).toMatch(/shape of 'z' free.*--shape z=/);
});

describe.skipIf(noBrowser)('in Chromium, under a strict content security policy', () => {
  test('a bundle, and a compiled model on the page and in a worker, give the outputs of the library', async () => {
    const entry = modelNamed('blazeface');
    expect((await tenon('bundle', '-m', entry.path, '-o', 'bundle.js')).status).toBe(0);
    write('input.bin', photoValues(entry.inputs.input));
    write(
      'ahead.js',
      `import {load} from './blazeface/index.js';
      export const input = new Float32Array(await (await fetch('input.bin')).arrayBuffer());
      export const ahead = Object.values((await load()).run({input})).map(({shape, data}) => ({shape, values: [...data]}));
      if (!globalThis.document) postMessage(ahead);`,
    );
    write(
      'page.js',
      `import {ahead, input} from './ahead.js';
      import {loadGraphModel, tensor} from './bundle.js';
      const model = await loadGraphModel('/models/blazeface.json');
      const bundled = model.execute(tensor(input, [1, 256, 256, 3])).map((y) => ({shape: y.shape, values: [...y.dataSync()]}));
      new Worker('ahead.js', {type: 'module'}).onmessage = ({data}) => console.log(JSON.stringify([bundled, ahead, data]));`,
    );
    write(
      'index.html',
      '<!doctype html><link rel="icon" href="input.bin"><script type="module" src="page.js"></script>',
    );
    const folders = {'/models/': entry.path.replace(/[^/\\]*$/, ''), '/': folder};
    const server = await serve({
      folders,
      isolated: true,
      csp: "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
    });
    const browser = await launchChromium();
    try {
      const page = await browser.newPage();
      const logged = page.waitForEvent('console', {
        predicate: (message) => message.type() === 'log',
        timeout: 90_000,
      });
      await page.goto(server.url);
      const expected = await outputsOf(await tf.loadGraphModel(entry.path), photoInputs(tf, entry));
      const results = JSON.parse((await logged).text());
      expect(results.map((outputs) => disagreement(entry, outputs, expected))).toEqual([
        undefined,
        undefined,
        undefined,
      ]);
    } finally {
      await Promise.all([browser.close(), server.close()]);
    }
  });
});
