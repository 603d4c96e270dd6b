import * as tf from 'tenonjs/node';
import {expect, onTestFinished, test, vi} from 'vitest';

const MODEL = {weightsManifest: [{paths: ['w.bin'], weights: [{name: 'w', shape: [], dtype: 'float32'}]}]};
const INIT = {headers: {Authorization: 'Bearer token'}};

test.each([
  ['those of tfjs-node', [INIT, 'http://weights.test/']],
  ["http's options", [{requestInit: INIT, weightPathPrefix: 'http://weights.test/'}]],
] as any[])('nodeHTTPRequest honours its arguments if they are %s', async (_, args) => {
  const fetch = vi.fn(
    async (url: string) => new Response(url.endsWith('.json') ? JSON.stringify(MODEL) : new ArrayBuffer(4)),
  );
  vi.stubGlobal('fetch', fetch);
  onTestFinished(() => void vi.unstubAllGlobals());
  await tf.io.nodeHTTPRequest('http://models.test/model.json', ...args).load!();
  expect(fetch.mock.calls).toEqual([
    ['http://models.test/model.json', INIT],
    ['http://weights.test/w.bin', INIT],
  ]);
});
