import {execFile, spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {PNG} from 'pngjs';
import {afterAll, beforeAll, describe, expect, onTestFinished, test} from 'vitest';
import {launchChromium, noBrowser, serve} from '../browser/harness/index.mjs';
import {artifacts, floats, ints, node, placeholder} from '../graph/build.js';
import {ensureBuilt, ROOT} from '../support/built.js';

const HOSTILE = '<img src=x onerror=alert(1)>';
const source = artifacts(
  [
    placeholder('pixels', 'float32', [1, 8, 8, 3]),
    node('mean', 'Mean', ['pixels', 'axes']),
    node(HOSTILE, 'Mul', ['mean', 'w']),
  ],
  {axes: ints([1, 2]), w: floats([2, 3, 4])},
);
const file = (name: string, contents: any, mimeType = 'application/octet-stream') => ({
  name,
  mimeType,
  buffer: Buffer.from(contents),
});
const modelFile = file(
  'tiny.json',
  JSON.stringify({
    modelTopology: source.modelTopology,
    weightsManifest: [{paths: ['tiny.bin'], weights: source.weightSpecs}],
  }),
);
const files = [modelFile, file('tiny.bin', source.weightData)];
const green = file(
  'green.png',
  PNG.sync.write(Object.assign(new PNG({width: 1, height: 1}), {data: Buffer.of(0, 255, 0, 255)})),
  'image/png',
);

describe.skipIf(noBrowser)('the playground', () => {
  let browser;
  beforeAll(async () => {
    ensureBuilt();
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  async function open(url: string, backends: string[]) {
    const page = await browser.newPage({viewport: {width: 360, height: 700}});
    const errors = [];
    page.setDefaultTimeout(100_000);
    page.on('pageerror', (error) => errors.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    await page.waitForSelector('#samples [aria-pressed=true]');
    for (const name of ['wasm', 'webgpu', 'webgl', 'cpu'])
      await page.setChecked(`#backends [value=${name}]`, backends.includes(name));
    const text = async (selector: string) => {
      await page.waitForSelector('#results[aria-busy=false]');
      return page.innerText(selector);
    };
    return {page, text};
  }

  test('with its server, shows all about a model and a picture that it is given, and names a fault', async () => {
    const server = spawn(process.execPath, ['playground/serve.mjs', '0'], {cwd: ROOT});
    onTestFinished(() => void server.kill());
    const [url] = /http\S+/.exec(`${await once(server.stdout, 'data')}`)!;
    const {page, text} = await open(url, ['wasm', 'cpu']);
    await page.setInputFiles('#model-files', [...files, green]);
    expect(await text('#outputs')).toMatch(/^<img src=x.*\s+float32 \[1,3\]\s+at 1\s+3\s+at 0\s+0/);
    expect(await text('#structure')).toMatch(
      /pixels\s+float32 \[1,8,8,3\], given the picture\s+Mean ×1\s+Mul ×1/,
    );
    expect(await text('#times')).toMatch(/wasm\s+[\d.]+ ms[^]*cpu\s+[\d.]+ ms/);
    expect(await text('#bundle')).toMatch(/[\d.]+ kB gzipped[^]*backends\/wasm/);
    expect(await page.locator('.chart i').count()).toBeGreaterThan(0);
    expect(await page.evaluate(() => [document.images.length, document.documentElement.scrollWidth])).toEqual(
      [0, 360],
    );

    await page.setInputFiles('#model-files', [modelFile]);
    expect(await text('#fault')).toMatch(/tiny\.bin/);
    expect(
      (await fetch(`${url}bundle`, {method: 'POST', headers: {Origin: 'http://127.0.0.1:1'}})).status,
    ).toBe(403);
  });

  test('as static files in a subfolder, runs a sample, and bounds the bundle of a dropped model', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'tenon-'));
    await promisify(execFile)(process.execPath, ['playground/build.mjs', folder], {cwd: ROOT});
    const server = await serve({folders: {'/tenon/': folder}});
    onTestFinished(async () => {
      await server.close();
      rmSync(folder, {recursive: true});
    });
    const {page, text} = await open(new URL('tenon/index.html', server.url).href, ['wasm']);
    expect(await text('#figures')).toMatch(/ms\s+each run, on wasm\s+[\d.]+ kB\s+bundle, gzipped\s+106,433/);
    expect(await page.locator('#outputs canvas').count()).toBe(1);
    await page.evaluate(
      (given) => {
        const dataTransfer = new DataTransfer();
        for (const {name, bytes} of given) dataTransfer.items.add(new File([bytes], name));
        dispatchEvent(new DragEvent('drop', {dataTransfer}));
      },
      files.map(({name, buffer}) => ({name, bytes: new Uint8Array(buffer)})),
    );
    expect(await text('#figures')).toMatch(/≤ [\d.]+ kB\s+bundle, gzipped\s+5\s/);
  }, 300_000);
});
