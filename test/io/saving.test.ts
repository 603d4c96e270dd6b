import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import * as tf from 'tenonjs';
import {expect, test, vi} from 'vitest';
import {findLoadHandler, findSaveHandler} from '../../src/io/routers.js';
import {folderOf} from './sample.js';

const disk = vi.hoisted(() => ({stepsLeft: Infinity}));

// Every call that changes the disk fails from some step on, as if the process had died there.
vi.mock('node:fs/promises', async (original) => {
  const real = await original<any>();
  const mortal = (name: string) => [
    name,
    async (...args: unknown[]) => {
      if (disk.stepsLeft-- <= 0) throw new Error('interrupted');
      return real[name](...args);
    },
  ];
  return {...real, ...Object.fromEntries(['writeFile', 'rename', 'link', 'copyFile', 'rm'].map(mortal))};
});

/** Models of different versions have weights of one size, so that a mix of two would load. */
function version(number: number): tf.io.ModelArtifacts {
  return {
    modelTopology: {number},
    weightSpecs: [{name: 'w', shape: [1], dtype: 'int32'}],
    weightData: Int32Array.of(number).buffer,
  };
}

test('a save writes model.json and weights.bin, making the folder', async () => {
  const folder = join(folderOf(), 'a/b');
  await findSaveHandler(`file://${folder}`).save(version(1));
  expect(JSON.parse(readFileSync(join(folder, 'model.json'), 'utf8'))).toEqual({
    modelTopology: {number: 1},
    weightsManifest: [{paths: ['weights.bin'], weights: version(1).weightSpecs}],
  });
  expect([...readFileSync(join(folder, 'weights.bin'))]).toEqual([1, 0, 0, 0]);
});

test('a save that is interrupted at any step leaves a whole model', async () => {
  const seen = new Set();
  for (let steps = 0, isDone = false; !isDone; steps++) {
    const folder = folderOf();
    await findSaveHandler(folder).save(version(1));
    disk.stepsLeft = steps;
    isDone = await findSaveHandler(folder)
      .save(version(2))
      .then(Boolean, () => false);
    disk.stepsLeft = Infinity;
    const {modelTopology, weightData} = await findLoadHandler(folder).load();
    const [number] = new Int32Array(weightData as ArrayBuffer);
    expect(modelTopology).toEqual({number});
    seen.add(number);
  }
  expect([...seen]).toEqual([1, 2]);
});

test('saves to one folder at once happen in turn and leave nothing else', async () => {
  const folder = folderOf();
  await Promise.all([1, 2, 3].map((number) => findSaveHandler(folder).save(version(number))));
  expect(await findLoadHandler(folder).load()).toEqual(version(3));
  expect(readdirSync(folder)).toEqual(['model.json', 'weights.bin']);
});

test('a save to a file names it', async () => {
  const path = join(folderOf({taken: ''}), 'taken');
  await expect(findSaveHandler(path).save(version(1))).rejects.toThrow(`cannot be saved in ${path}`);
});

test('a save over HTTP posts a form with both files', async () => {
  const fetchFunc = vi.fn(async (_url, _init) => new Response());
  await tf.io.http('upload', {fetchFunc, requestInit: {headers: {a: 'b'}}}).save!(version(5));
  const [url, {method, headers, body}] = fetchFunc.mock.calls[0];
  expect([url, method, headers]).toEqual(['upload', 'POST', {a: 'b'}]);
  expect(await tf.io.browserFiles([...body.values()]).load!()).toEqual(version(5));
});

test("a user's router takes its own URLs", async () => {
  const kept = new Map();
  const router = (url: string) =>
    url.startsWith('map://')
      ? {load: async () => kept.get(url), save: async (model) => kept.set(url, model)}
      : null;
  tf.io.registerLoadRouter(router as any);
  tf.io.registerSaveRouter(router as any);
  kept.set('map://a', version(4));
  const folder = folderOf();
  await tf.io.copyModel('map://a', `file://${folder}`);
  await tf.io.copyModel(folder, 'map://b');
  expect(kept.get('map://b')).toEqual(version(4));
});
