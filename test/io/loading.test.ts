import {readFileSync} from 'node:fs';
import {join, posix} from 'node:path';
import {pathToFileURL} from 'node:url';
import * as tf from 'tenonjs';
import {describe, expect, onTestFinished, test} from 'vitest';
import {findLoadHandler} from '../../src/io/routers.js';
import {weightsOf} from '../../src/io/weights/decode.js';
import {serve} from '../browser/harness/server.mjs';
import {MODELS} from '../models/catalogue.mjs';
import {type Files, folderOf, sampleFiles, VALUES} from './sample.js';

async function load(source: string | URL, options?: tf.io.LoadOptions) {
  const tensors = await weightsOf(await findLoadHandler(source, options).load());
  const values = Object.entries(tensors).map(([name, tensor]) => [name, tensor.arraySync()]);
  tf.dispose(tensors);
  return Object.fromEntries(values);
}

async function serverOf(files: Files) {
  const entries = Object.entries(files).map(([name, contents]) => [posix.join('/net', name), contents]);
  const server = await serve({files: Object.fromEntries(entries)});
  onTestFinished(server.close);
  return server;
}

const urlOf = async (files: Files) => `${(await serverOf(files)).url}/net`;
const HTML = '\n<!DOCTYPE html>\n<html><body>Welcome</body></html>';
const POINTER = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 16\n';

describe.each([
  ['a folder', async (files: Files) => folderOf(files), {}],
  ['a server', urlOf, {}],
  ['a stream', urlOf, {streamWeights: true}],
])('loading from %s', (kind, place, options) => {
  test.each([
    ['a plain model', sampleFiles()],
    [
      'a BOM and CRLF',
      {...sampleFiles(), 'model.json': `\uFEFF${sampleFiles()['model.json']}`.replaceAll('\n', '\r\n')},
    ],
    ['odd shard names', sampleFiles(['a b.bin', '#2 100%.bin', 'é/3'])],
  ])('takes %s, by its file or its folder', async (_, files) => {
    const folder = await place(files);
    for (const end of ['/model.json', '/', '']) expect(await load(folder + end, options)).toEqual(VALUES);
  });

  test('reports progress up to 1', async () => {
    const fractions: number[] = [];
    await load(await place(sampleFiles()), {...options, onProgress: (each) => fractions.push(each)});
    // TensorFlow.js takes these steps over HTTP.
    const sixths = {'a folder': [2, 4, 6], 'a server': [1, 2, 3, 4, 5, 6], 'a stream': [0, 2, 4, 6]}[kind]!;
    expect(fractions).toEqual(sixths.map((count) => count / 6));
  });

  test.each([
    [{'model.json': undefined}, /model\.json (does not exist|failed with status 404)/],
    [{'model.json': HTML}, /model\.json is an HTML page/],
    [{'model.json': POINTER}, /model\.json is a Git LFS pointer/],
    [{'model.json': '{"modelTopology":\n'}, /model\.json is not valid JSON/],
    [{'model.json': 'null'}, /model\.json is not a model/],
    [{'model.json': '{"weightsManifest": [{}]}'}, /model\.json has a weights manifest that is not/],
    [{'2.bin': undefined}, /2\.bin (does not exist|failed with status 404)/],
    [{'2.bin': HTML}, /2\.bin is an HTML page/],
    [{'3.bin': POINTER}, /3\.bin is a Git LFS pointer/],
    [{'1.bin': Buffer.alloc(13)}, /^[^.]*1\.bin is 3 bytes too short/],
    [{'2.bin': Buffer.alloc(20)}, /^[^.]*2\.bin is 4 bytes too long/],
    [{'3.bin': Buffer.alloc(0)}, /3\.bin is 8 bytes too short.*'b'/],
    [sampleFiles(undefined, [2e9]), /too short.*'b'/],
    [sampleFiles(undefined, [1e9, 1e9]), /'b'.* has over/],
    [sampleFiles(undefined, [-7]), /'b' has the impossible shape/],
    [sampleFiles(Array(17).fill('1.bin')), /names the shard 1\.bin over 16 times/],
    [sampleFiles([]), /no file for the weight 'a'/],
  ])('names the fault in one line and leaves no tensor: %#', async (changes, message) => {
    const before = tf.memory().numTensors;
    const source = `${await place({...sampleFiles(), ...changes} as Files)}/model.json`;
    const error = await load(source, options).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error.message).not.toMatch(/\n/);
    expect(tf.memory().numTensors).toBe(before);
  });
});

describe('a model on a server', () => {
  test('passes its query on to the shards, slashes and all', async () => {
    const {url, requests} = await serverOf(sampleFiles());
    expect(await load(`${url}/net/model.json?key=a/b.c#top`)).toEqual(VALUES);
    expect(requests.sort()).toEqual(
      ['1.bin', '2.bin', '3.bin', 'model.json'].map((name) => `/net/${name}?key=a/b.c`),
    );
  });

  test('may keep shards above its folder, under a prefix, or wherever a function says', async () => {
    expect(await load(await urlOf(sampleFiles(['../1.bin', '2.bin', '3.bin'])))).toEqual(VALUES);
    const {'model.json': json, ...shards} = sampleFiles();
    const [here, there] = [await urlOf({'model.json': json}), await urlOf(shards)];
    expect(await load(here, {weightPathPrefix: `${there}/`})).toEqual(VALUES);
    expect(await load(here, {weightUrlConverter: async (name) => `${there}/${name}`})).toEqual(VALUES);
  });

  test("is found by TF Hub's rule", async () => {
    const {url, requests} = await serverOf(sampleFiles());
    await load(`${url}/net`, {fromTFHub: true});
    expect(requests[0]).toBe('/net/model.json?tfjs-format=file');
  });

  test('keeps its query out of errors, and passes an abort on unchanged', async () => {
    const url = await urlOf({});
    await expect(load(`${url}/m.json?secret`)).rejects.toThrow(`${url}/m.json failed with status 404.`);
    await expect(load(url, {requestInit: {signal: AbortSignal.abort()}})).rejects.toMatchObject({
      name: 'AbortError',
    });
  });
});

describe('a model on disk', () => {
  test('loads by a file URL, escaped or not', async () => {
    const folder = folderOf(sampleFiles());
    for (const url of [pathToFileURL(folder), `file://${folder}`]) expect(await load(url)).toEqual(VALUES);
  });

  test('leaves its folder only with permission', async () => {
    const folder = folderOf(sampleFiles(['x/../../1.bin', '..2.bin', '3.bin']));
    await expect(load(folder)).rejects.toThrow(/x\/\.\.\/\.\.\/1\.bin, outside its folder/);
    expect(await load(folder, {allowOutsideFolder: true})).toEqual(VALUES);
    const absolute = folderOf({'model.json': sampleFiles([join(folder, '3.bin')])['model.json']});
    await expect(load(absolute)).rejects.toThrow(/outside its folder/);
  });

  test('is held once: its tensors are views of the one buffer that was read', async () => {
    await tf.setBackend('cpu');
    const artifacts = await findLoadHandler(folderOf(sampleFiles())).load();
    const tensors = await weightsOf(artifacts);
    for (const {dataId} of Object.values(tensors)) expect(dataId.values.buffer).toBe(artifacts.weightData);
    tf.dispose(tensors);
  });

  test('passes the checks if it is a published one', async () => {
    for (const {path} of MODELS) {
      const {weightSpecs} = await findLoadHandler(path).load();
      expect(weightSpecs).toEqual(
        tf.io.getWeightSpecs(JSON.parse(readFileSync(path, 'utf8')).weightsManifest),
      );
    }
  });
});
