import {dirname} from 'node:path';
import * as tf from 'tenonjs';
import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import {noBrowser, openPage} from '../browser/harness/index.mjs';
import {GPU_BACKENDS, launchGpuBrowser} from '../gpu/browser.mjs';
import {take} from '../graph/build.js';
import {disagreement, drawFeed, PUBLISHED, SMALL} from './onnx/catalogue.mjs';
import {runInPeer} from './onnx/peer.js';
import {toTensor} from './onnx/running.js';

/** One model takes every feed, each interpreted at first and then compiled. */
async function expectAgreement(entry, backend: string) {
  await tf.setBackend(backend);
  const before = tf.memory().numTensors;
  const model = await tf.loadGraphModel(entry.path);
  try {
    for (const feed of entry.feeds.map(drawFeed)) {
      const expected = await runInPeer(entry.path, feed);
      const inputs = model.inputNodes.map((name) => toTensor(feed[name]));
      const runs = [
        take(model.execute(inputs)),
        take(model.execute(inputs)),
        take(await model.executeAsync(inputs)),
      ];
      tf.dispose(inputs);
      for (const outputs of runs) expect(disagreement(entry, outputs, expected)).toBeUndefined();
    }
  } finally {
    model.dispose();
  }
  expect(tf.memory().numTensors).toBe(before);
}

test.each([...SMALL, ...PUBLISHED])('$name agrees with ONNX Runtime on wasm', (entry) =>
  expectAgreement(entry, 'wasm'),
);
test.each(SMALL)('$name agrees with ONNX Runtime on cpu', (entry) => expectAgreement(entry, 'cpu'));

describe.skipIf(noBrowser)('in Chromium', {timeout: 900_000}, () => {
  let browser, page;
  beforeAll(async () => {
    browser = await launchGpuBrowser();
    const folders = {'/models/': dirname(SMALL[0].path)};
    page = await openPage(new URL('onnx/model.page.ts', import.meta.url), {browser, folders});
  });
  afterAll(async () => {
    await page.close();
    await browser.close();
  });

  // A software GPU takes seconds to compile the shaders of each shape, so only ALL_MODELS=1 asks for every feed.
  const cases = GPU_BACKENDS.flatMap((backend) => SMALL.map((entry) => ({...entry, backend})));
  test.each(cases)('$name agrees with ONNX Runtime on $backend', async (entry) => {
    const feeds = entry.feeds.slice(0, process.env.ALL_MODELS ? undefined : 1).map(drawFeed);
    const runs = await page.call('runModel', entry.backend, `/models/${entry.name}.onnx`, feeds);
    for (const feed of feeds) {
      const expected = await runInPeer(entry.path, feed);
      for (const outputs of runs.splice(0, 3)) expect(disagreement(entry, outputs, expected)).toBeUndefined();
    }
  });
});
