// What only a real server and real files show. The handlers' own tests are in test/io.
import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import * as tf from 'tenonjs';
import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import {artifacts, floats, node, placeholder, take} from './build.js';

const {modelTopology, weightSpecs, weightData} = artifacts([placeholder('x'), node('y', 'Mul', ['x', 'w'])], {
  w: floats([2, 3]),
});
const bytes = Buffer.from(weightData);
const json = (paths = ['a.bin', 'b.bin'], weights = weightSpecs) =>
  JSON.stringify({modelTopology, weightsManifest: [{paths, weights}]}, null, 1);
const good = {'m/model.json': json(), 'm/a.bin': bytes.subarray(0, 5), 'm/b.bin': bytes.subarray(5)};
const HTML = '<!doctype html><html><body>Welcome</body></html>';
const LFS = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 8\n';

let files: Record<string, string | Buffer | undefined> = {};
let requests: string[] = [];
let root: string;
const server = createServer(({url}, response) => {
  requests.push(url!);
  const body = files[decodeURIComponent(url!.split('?')[0]).slice(1)];
  response.writeHead(body === undefined ? 404 : 200).end(body);
});

beforeAll(async () => {
  root = mkdtempSync(join(tmpdir(), 'tenon-'));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
});
afterAll(() => {
  server.close();
  rmSync(root, {recursive: true});
});

/** Each puts files in place, and gives the location of their folder. */
const places = {
  server(given) {
    [files, requests] = [given, []];
    return `http://127.0.0.1:${(server.address() as any).port}`;
  },
  disk(given) {
    const folder = mkdtempSync(join(root, 'case-'));
    for (const [name, body] of Object.entries<any>(given).filter(([, body]) => body !== undefined)) {
      mkdirSync(dirname(join(folder, name)), {recursive: true});
      writeFileSync(join(folder, name), body);
    }
    return folder;
  },
};

async function expectWorks(location: string, options?: object, expected = [2, 3]) {
  const model = await tf.loadGraphModel(location, options);
  expect(take(tf.tidy(() => model.predict(tf.scalar(1))))[0].values).toEqual(expected);
  model.dispose();
}

describe.each(Object.entries(places))('from a %s', (_, place) => {
  test.each([
    ['shards that split a value', {}, 'm/model.json'],
    ['a folder', {}, 'm'],
    ['a folder with a slash', {}, 'm/'],
    ['a BOM and CRLF', {'m/model.json': `\uFEFF${json().replaceAll('\n', '\r\n')}`}, 'm/model.json'],
    ['spaces and # in a name', {'m/model.json': json(['a b#1.bin']), 'm/a b#1.bin': bytes}, 'm/model.json'],
  ])('%s loads', (_, changes, path) => expectWorks(`${place({...good, ...changes})}/${path}`));

  test.each([
    ['uint8', {dtype: 'uint8', min: -1, scale: 0.5}, Uint8Array.of(0, 255), [-1, 126.5]],
    ['uint16', {dtype: 'uint16', min: 1, scale: 0.25}, Uint16Array.of(2, 40000), [1.5, 10001]],
    ['float16', {dtype: 'float16'}, Uint16Array.of(0x3e00, 0xc400), [1.5, -4]],
  ])('weights in %s load', (_, quantization, stored, expected) => {
    const given = {
      'model.json': json(['q.bin'], [{...weightSpecs[0], quantization}]),
      'q.bin': Buffer.from(stored.buffer),
    };
    return expectWorks(`${place(given)}/model.json`, {}, expected);
  });

  test.each([
    ['no model.json', {'m/model.json': undefined}, /model\.json/],
    ['HTML for JSON', {'m/model.json': HTML}, /model\.json.*HTML/],
    ['an LFS pointer for JSON', {'m/model.json': LFS}, /model\.json.*LFS/],
    ['cut JSON', {'m/model.json': json().slice(0, 99)}, /model\.json/],
    [
      'a layers model',
      {'m/model.json': '{"modelTopology": {"class_name": "Sequential"}}'},
      /model\.json is a layers model/,
    ],
    ['a missing shard', {'m/b.bin': undefined}, /b\.bin/],
    ['HTML for a shard', {'m/b.bin': HTML}, /b\.bin.*HTML/],
    ['an LFS pointer for a shard', {'m/b.bin': LFS}, /b\.bin.*LFS/],
    ['a short shard', {'m/b.bin': bytes.subarray(6)}, /b\.bin/],
    ['a long shard', {'m/b.bin': bytes}, /b\.bin/],
    [
      'a size that the bytes cannot hold',
      {'m/model.json': json(undefined, [{name: 'w', dtype: 'float32', shape: [40000, 40000]}])},
      /\.bin|'w'/,
    ],
  ])('%s is named in one line, and leaves nothing', async (_, changes, message) => {
    const before = tf.memory().numTensors;
    const error = await tf
      .loadGraphModel(`${place({...good, ...changes})}/m/model.json`)
      .catch((thrown) => thrown);
    expect(error.message).toMatch(/^loadGraphModel: [^\n]*$/);
    expect(error.message).toMatch(message);
    expect(tf.memory().numTensors).toBe(before);
  });
});

test('a query is passed on to the shards, slashes and all', async () => {
  await expectWorks(`${places.server(good)}/m/model.json?token=a/b`);
  expect(requests.sort()).toEqual(['/m/a.bin?token=a/b', '/m/b.bin?token=a/b', '/m/model.json?token=a/b']);
});

test('weights may be streamed, and a TF Hub address completed', async () => {
  await expectWorks(`${places.server(good)}/m/model.json`, {streamWeights: true});
  await expectWorks(`${places.server(good)}/m`, {fromTFHub: true});
  expect(requests[0]).toBe('/m/model.json?tfjs-format=file');
});

test('a shard outside the folder loads from a server, but from disk only when allowed', async () => {
  const given = {'m/model.json': json(['../w.bin']), 'w.bin': bytes};
  await expectWorks(`${places.server(given)}/m/model.json`);
  const path = `${places.disk(given)}/m/model.json`;
  await expect(tf.loadGraphModel(path)).rejects.toThrow(/w\.bin.*allowOutsideFolder/);
  await expectWorks(path, {allowOutsideFolder: true});
});
