import {createHash} from 'node:crypto';
import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import {createServer} from 'node:http';
import * as tf from 'tenonjs';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {noBrowser, openPage} from '../browser/harness/index.mjs';
import {artifacts, floats, node, placeholder} from '../graph/build.js';

/** A model that gives `factor * x + term`, with each in a shard of its own. */
function filesOf(factor: number, term: number) {
  const {modelTopology, weightSpecs} = artifacts(
    [placeholder('x', 'float32', [1]), node('a', 'Mul', ['x', 'factor']), node('b', 'Add', ['a', 'term'])],
    {factor: floats([factor]), term: floats([term])},
  );
  const weightsManifest = weightSpecs.map((spec) => ({paths: [`${spec.name}.bin`], weights: [spec]}));
  const bytes = (value: number) => Buffer.from(Float32Array.of(value).buffer);
  return {
    '/model.json': JSON.stringify({modelTopology, weightsManifest}),
    '/factor.bin': bytes(factor),
    '/term.bin': bytes(term),
  };
}

/** A host of another origin. A file that is null never comes. */
async function host(files: object) {
  const state = {files: files as any, header: 'ETag', isDown: false, dropsHeads: false, sent: [], dropped: 0};
  const server = createServer(({method, url}, response) => {
    const body = state.files[url];
    if (state.isDown || (method === 'HEAD' && state.dropsHeads)) return void response.destroy();
    if (body === null) return void response.on('close', () => state.dropped++);
    if (body && method === 'GET') state.sent.push(url);
    const version = body && state.header && {[state.header]: createHash('sha1').update(body).digest('hex')};
    const open = {'Access-Control-Allow-Origin': '*', 'Access-Control-Expose-Headers': 'ETag'};
    response.writeHead(body ? 200 : 404, {...open, ...version, 'Cache-Control': 'max-age=9999'}).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(state, {url: `http://127.0.0.1:${(server.address() as any).port}`});
}

describe('a signal', () => {
  test.each([
    ['loadGraphModel', 'model.json', {...filesOf(1, 1), '/term.bin': null}],
    ['loadGraphModel', 'model.onnx', {'/model.onnx': null}],
    ['loadLayersModel', 'model.keras', {'/model.keras': null}],
  ])('stops %s of %s, and its request', async (loader, name, files) => {
    const server = await host(files);
    const signal = AbortSignal.timeout(1000);
    await expect(tf[loader](`${server.url}/${name}`, {signal})).rejects.toSatisfy(
      (error) => error === signal.reason,
    );
    await vi.waitFor(() => expect(server.dropped).toBe(1));
  });

  test('that has fired starts nothing', async () => {
    const load = vi.fn();
    await expect(tf.loadLayersModel({load}, {signal: AbortSignal.abort()})).rejects.toHaveProperty(
      'name',
      'AbortError',
    );
    expect(load).not.toHaveBeenCalled();
  });

  test('leaves no tensor of a model that could not be stopped', async () => {
    const bytes = readFileSync(new URL('../layers/fixtures/keras/mlp.keras', import.meta.url));
    const [before, controller] = [tf.memory().numTensors, new AbortController()];
    const loading = tf.loadLayersModel(bytes, {signal: controller.signal});
    controller.abort('enough');
    await expect(loading).rejects.toBe('enough');
    for (let round = 0; round < 2; round++) (await tf.loadLayersModel(bytes)).dispose();
    expect(tf.memory().numTensors).toBe(before);
  });
});

describe('cache: true', () => {
  test('warns and loads where there is no Cache Storage', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
    onTestFinished(() => warn.mockRestore());
    const model = await tf.loadGraphModel(`${(await host(filesOf(2, 1))).url}/model.json`, {cache: true});
    expect((model.predict(tf.tensor([10])) as tf.Tensor).arraySync()).toEqual([21]);
    expect(warn.mock.calls).toEqual([[expect.stringContaining('not cached')]]);
  });

  test.skipIf(noBrowser).each(['ETag', 'Last-Modified', ''])(
    'keeps one whole version, checked by "%s"',
    async (header) => {
      const server = Object.assign(await host(filesOf(2, 1)), {header});
      const {run, page, close} = await openPage('tenonjs');
      onTestFinished(close);
      const load = async () => {
        const result = await run(
          (tf, url) =>
            tf.loadGraphModel(url, {cache: true}).then(
              (model) => model.predict(tf.tensor([10])).arraySync()[0],
              ({message}) => message,
            ),
          `${server.url}/model.json`,
        );
        return [result, ...server.sent.splice(0).sort()];
      };
      const all = ['/factor.bin', '/model.json', '/term.bin'];
      expect(await load()).toEqual([21, ...all]);
      expect(await load()).toEqual([21, ...(header ? [] : all)]);
      server.files = filesOf(3, 1);
      expect(await load()).toEqual([31, ...(header ? ['/factor.bin'] : all)]);

      Object.assign(server, {dropsHeads: true, files: filesOf(5, 1)});
      expect(await load()).toEqual([51, ...all]);
      server.dropsHeads = false;

      server.files = {...filesOf(4, 2), '/term.bin': undefined};
      expect((await load())[0]).toMatch(/term.bin failed with status 404/);
      server.isDown = true;
      expect((await load())[0]).toBe(51);
      await page.evaluate(() => caches.delete('tenon-models'));
      expect((await load())[0]).toMatch(/model.json failed/);
    },
  );
});
