import {join} from 'node:path';
import {expect, onTestFinished, test} from 'vitest';
import {ensureBuilt, ROOT} from '../support/built.js';
import {launchChromium, noBrowser, serve} from './harness/index.mjs';

test.skipIf(noBrowser)('a <script> tag gives the global tf', async () => {
  ensureBuilt({whole: true});
  const html = `<!doctype html><script src="/dist/tenon.min.js"></script>
    <script>document.title = [tf.tensor([[1, 2]]).matMul([[3], [4]]).dataSync(), typeof tf.loadGraphModel];</script>`;
  const server = await serve({files: {'/index.html': html}, folders: {'/dist/': join(ROOT, 'dist')}});
  onTestFinished(server.close);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(server.url);
  expect(await page.title()).toBe('11,function');
});
