import {readFile} from 'node:fs/promises';
import {afterAll, beforeAll, describe, expect, onTestFinished, test} from 'vitest';
import {launchChromium, noBrowser, openPage} from './harness/index.mjs';

const saved = (values: number[]) => ({
  modelTopology: {name: 'tøpology'},
  format: 'layers-model',
  userDefinedMetadata: {labels: ['a']},
  values,
});

describe.skipIf(noBrowser)('models in a browser', () => {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());

  async function open(options = {}) {
    const opened = await openPage(new URL('storage.page.ts', import.meta.url), {browser, ...options});
    onTestFinished(opened.close);
    return opened;
  }

  test.each([
    ['indexeddb://a/b', false],
    ['indexeddb://a/b', true],
    ['localstorage://a/b', false],
  ])('%s is shared with TensorFlow.js (in a worker: %s)', async (url, worker) => {
    const {run} = await open({worker});
    const results = await run(
      async ({tf, tfjs, artifacts, summary}, url, worker) => {
        const pairs = worker
          ? [[tf, tf]]
          : [
              [tf, tfjs],
              [tfjs, tf],
              [tf, tf],
            ];
        const results = [];
        for (const [writer, reader] of pairs) {
          await writer.io.getSaveHandlers(url)[0].save(artifacts([1, 2.5]));
          const model = summary(await reader.io.getLoadHandlers(url)[0].load());
          const listed = Object.keys(await reader.io.listModels());
          const {weightDataBytes} = await reader.io.removeModel(url);
          results.push({model, listed, weightDataBytes, left: await writer.io.listModels()});
        }
        return results;
      },
      url,
      worker,
    );
    const expected = {model: saved([1, 2.5]), listed: [url], weightDataBytes: 8, left: {}};
    expect(results).toEqual(Array(worker ? 1 : 3).fill(expected));
  });

  test('models are copied and moved between stores, and a missing one is named', async () => {
    const {run} = await open();
    const result = await run(async ({tf: {io}, artifacts, summary}) => {
      const failure = (promise) => promise.catch((error) => error.message);
      await io.getSaveHandlers('localstorage://a')[0].save(artifacts([3]));
      await io.copyModel('localstorage://a', 'indexeddb://b');
      await io.moveModel('localstorage://a', 'indexeddb://c');
      return {
        errors: [
          await failure(io.moveModel('indexeddb://c', 'INDEXEDDB://c')),
          await failure(io.moveModel('indexeddb://c', 'nowhere://c')),
          await failure(io.removeModel('indexeddb://d')),
          await failure(io.copyModel('localstorage://a', 'indexeddb://d')),
        ],
        listed: Object.keys(await io.listModels()),
        model: summary(await io.getLoadHandlers('indexeddb://c')[0].load()),
      };
    });
    expect(result).toEqual({
      errors: [
        "The source and the destination are both 'indexeddb://c'.",
        "Nothing can save to 'nowhere://c'.",
        'There is no model at indexeddb://d.',
        'There is no model at localstorage://a.',
      ],
      listed: ['indexeddb://b', 'indexeddb://c'],
      model: saved([3]),
    });
  });

  test.each([
    ['localstorage://m', /do not fit in localstorage:\/\/m/],
    ['indexeddb://m', /could not be cloned/],
  ])('a save to %s that fails leaves the earlier model whole', async (url, reason) => {
    const {run} = await open();
    const {message, model} = await run(async ({tf, artifacts, summary}, url) => {
      const [handler] = tf.io.getSaveHandlers(url);
      await handler.save(artifacts([7]));
      const unfit = {...artifacts(new Float32Array(1_500_000)), signature: {uncloneable() {}}};
      const message = await handler.save(unfit).catch((error) => error.message);
      return {message, model: summary(await handler.load())};
    }, url);
    expect(message).toMatch(reason);
    expect(model).toEqual(saved([7]));
  });

  test('downloaded files load again, in any order, here and in TensorFlow.js', async () => {
    const {run, page} = await open();
    const downloads = [];
    page.on('download', (download) => downloads.push(download));
    await run(({tf, artifacts}) => tf.io.getSaveHandlers('downloads://net')[0].save(artifacts([4, 5])));
    await expect.poll(() => downloads.length, {timeout: 20_000}).toBe(2);
    const files = await Promise.all(
      downloads.map(async (each) => [each.suggestedFilename(), [...(await readFile(await each.path()))]]),
    );
    expect(files.map(([name]) => name).sort()).toEqual(['net.json', 'net.weights.bin']);
    const loaded = await run(async ({tf, tfjs, summary}, contents) => {
      const files = contents.map(([name, bytes]) => new File([Uint8Array.from(bytes)], name));
      return [
        summary(await tfjs.io.browserFiles(files).load()),
        summary(await tf.io.browserFiles(files.toReversed()).load()),
        await tf.io
          .browserFiles([files[0]])
          .load()
          .catch((error) => error.message),
      ];
    }, files.sort());
    expect(loaded).toEqual([
      saved([4, 5]),
      saved([4, 5]),
      'The shard net.weights.bin is not among the files.',
    ]);
  });

  test.each([false, true])('a relative URL loads (in a worker: %s)', async (worker) => {
    const weightsManifest = [{paths: ['a #1.bin'], weights: [{name: 'w', shape: [1], dtype: 'float32'}]}];
    const files = {
      '/net/model.json': JSON.stringify({modelTopology: {}, weightsManifest}),
      '/net/a #1.bin': Buffer.from(Float32Array.of(6).buffer),
    };
    const {run} = await open({worker, files});
    expect(await run(async ({tf, summary}) => summary(await tf.io.http('net').load()).values)).toEqual([6]);
  });

  test.each([false, true])('the harness isolates and restricts a page (in a worker: %s)', async (worker) => {
    const {run} = await open({worker, isolated: true, csp: "script-src 'self'"});
    const found = await run(() => {
      try {
        return new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
      } catch (error) {
        return [crossOriginIsolated, error.name];
      }
    });
    expect(found).toEqual([true, 'CompileError']);
  });
});
