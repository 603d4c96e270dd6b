import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import jpeg from 'jpeg-js';
import {PNG} from 'pngjs';
import {afterAll, beforeAll, expect, onTestFinished, test} from 'vitest';
import {loadTfjs, peerPath, requirePeer} from '../../peers/index.mjs';
import {launchChromium, noBrowser, serve} from '../browser/harness/index.mjs';
import {fileHandler, MODELS, PHOTO} from '../models/catalogue.mjs';
import {artifacts, ints, node as graphNode, placeholder} from '../graph/build.js';
import {ensureBuilt, ROOT} from '../support/built.js';

/** A copy of the examples, with links in place of what `npm install` would fetch. */
let folder: string;

beforeAll(() => {
  ensureBuilt();
  folder = mkdtempSync(join(tmpdir(), 'tenon-'));
  cpSync(join(ROOT, 'examples'), folder, {
    recursive: true,
    filter: (path) => !/examples.*(node_modules|dist)$/.test(path),
  });
  mkdirSync(join(folder, 'node_modules'));
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  for (const [name, target] of [
    ['tenonjs', ROOT],
    ['@vladmandic', peerPath('@vladmandic')],
    ['sharp', peerPath('sharp')],
  ]) {
    symlinkSync(target, join(folder, 'node_modules', name), 'junction');
  }
});
afterAll(() => rmSync(folder, {recursive: true}));

const node = (example: string, ...args: string[]) =>
  execFileSync(process.execPath, args, {cwd: join(folder, example), encoding: 'utf8'});

test('npm start shows the faces, the time and the size of the bundle', () => {
  const output = execFileSync(process.execPath, ['scripts/start.mjs'], {cwd: ROOT, encoding: 'utf8'});
  expect(output).toMatch(/finds 3 faces[^]*takes [\d.]+ ms[^]*is [\d.]+ kB gzipped/);
});

test('the custom kernel gives its values and its gradient, also in a model', () => {
  const lists = node('custom-kernel', 'softsign.js')
    .match(/\[.*\]/g)!
    .map((list) => JSON.parse(list));
  expect(lists).toEqual([
    [-0.75, 0, 0.5],
    [1 / 16, 1, 1 / 4],
    [-0.75, 0, 0.5],
  ]);
});

test('the classifier gives the shares that TensorFlow.js gives for a face', async () => {
  const photo = jpeg.decode(readFileSync(PHOTO), {useTArray: true});
  // The face on the right, in the green channel.
  const grey = Array.from(
    {length: 64 * 64},
    (_, at) => photo.data[4 * ((200 + 3 * (at >> 6)) * photo.width + 1460 + 3 * (at % 64)) + 1],
  );
  const png = Object.assign(new PNG({width: 64, height: 64}), {data: Buffer.from(grey)});
  writeFileSync(
    join(folder, 'face.png'),
    PNG.sync.write(png, {colorType: 0, inputColorType: 0, inputHasAlpha: false}),
  );
  const tfjs = await loadTfjs('wasm');
  const model = await tfjs.loadGraphModel(fileHandler(MODELS.find(({name}) => name === 'emotion')));
  const scores = model
    .predict(
      tfjs.tensor(
        grey.map((level) => level / 127.5 - 1),
        [1, 64, 64, 1],
      ),
    )
    .dataSync();
  const shares = node('classifier', 'classify.js', '../face.png')
    .match(/[\d.]+(?=%)/g)!
    .map(Number);
  expect(shares).toEqual(
    [...scores]
      .sort((a, b) => b - a)
      .slice(0, 3)
      .map((score) => expect.closeTo(100 * score, 0)),
  );
});

test.skipIf(noBrowser)(
  'the face detector builds with Vite to a trimmed script, and finds the three faces of the photo',
  async () => {
    node('face-detector', peerPath('vite/bin/vite.js'), 'build');
    const built = join(folder, 'face-detector/dist');
    const script = readdirSync(join(built, 'assets')).find((name) => name.endsWith('.js'))!;
    expect(readFileSync(join(built, 'assets', script), 'utf8')).not.toContain('StringNGrams');
    const [server, browser] = await Promise.all([serve({folders: {'/': built}}), launchChromium()]);
    onTestFinished(async () => void (await Promise.all([browser.close(), server.close()])));
    const page = await browser.newPage();
    await page.goto(new URL('index.html', server.url).href);
    await page.setInputFiles('input', PHOTO);
    expect(await page.textContent('p:not(:empty)', {timeout: 100_000})).toBe('Faces: 3');
  },
);

test('the server classifies photos of each format, alone or in a form, and refuses all else', async () => {
  // Its classes are the three channels, and their scores the means.
  const {weightData, weightSpecs, modelTopology} = artifacts(
    [placeholder('x', 'float32', [-1, 3, 32, 32]), graphNode('y', 'Mean', ['x', 'axes'])],
    {axes: ints([2, 3])},
  );
  writeFileSync(
    join(folder, 'model.json'),
    JSON.stringify({modelTopology, weightsManifest: [{paths: ['model.bin'], weights: weightSpecs}]}),
  );
  writeFileSync(join(folder, 'model.bin'), Buffer.from(weightData));
  writeFileSync(join(folder, 'labels.txt'), 'red\r\ngreen\r\nblue\r\n');
  const server = spawn(process.execPath, ['server/main.js', 'model.json', 'labels.txt'], {
    cwd: folder,
    env: {...process.env, PORT: '0'},
  });
  onTestFinished(() => void server.kill());
  const [url] = /http\S+/.exec(`${await once(server.stdout, 'data')}`)!;
  const post = async (body) => {
    const response = await fetch(url, {method: 'POST', body});
    return [response.status, await response.json()];
  };
  const photo = (background: string, format: string) =>
    requirePeer('sharp')({create: {width: 50, height: 40, channels: 4, background}})
      .toFormat(format)
      .toBuffer();
  const form = new FormData();
  form.append('photo', new Blob([await photo('blue', 'webp')]), 'photo.webp');
  const bodies = [
    await photo('red', 'webp'),
    'text',
    await photo('lime', 'jpeg'),
    form,
    await photo('transparent', 'png'),
  ];
  const answers = await Promise.all(bodies.map(post));
  const best = (label: string, score: number) => [200, {label, score: expect.closeTo(score, 1)}];
  expect(answers.map(([status, body]) => [status, body[0] ?? body.error])).toMatchObject([
    best('red', 2.25),
    [400, expect.stringContaining('not a photo')],
    best('green', 2.43),
    best('blue', 2.64),
    best('blue', 2.64),
  ]);
});
