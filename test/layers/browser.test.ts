import {readFileSync} from 'node:fs';
import {expect, onTestFinished, test} from 'vitest';
import {bundleForBrowser, noBrowser, openPage} from '../browser/harness/index.mjs';
import {expectClose} from '../support/closeness.js';

const fixture = (name: string) => readFileSync(new URL(`fixtures/keras/${name}`, import.meta.url));

test.skipIf(noBrowser)('a page opens both kinds of Keras file, and trains', async () => {
  const files = {'/cnn.keras': fixture('cnn.keras'), '/cnn.h5': fixture('cnn.h5')};
  const {run, close} = await openPage(new URL('browser.page.ts', import.meta.url), {files});
  onTestFinished(close);
  const {inputs, outputs} = JSON.parse(fixture('cnn.io.json').toString());
  for (const url of ['cnn.keras', 'cnn.h5']) {
    const {values, losses} = await run(
      async ({tf}, url, {values, shape}) => {
        const model = await tf.loadLayersModel(url);
        const x = tf.tensor(values, shape);
        const y = model.predict(x);
        model.compile({optimizer: 'sgd', loss: 'meanSquaredError'});
        return {
          values: [...(await y.data())],
          losses: (await model.fit(x, tf.zerosLike(y), {epochs: 3})).history.loss,
        };
      },
      url,
      inputs[0],
    );
    expectClose(values, outputs[0].values, 1e-4);
    expect(losses[2]).toBeLessThan(losses[0]);
  }
});

test.skipIf(noBrowser)('a page saves a Keras file as a download', async () => {
  const {run, close} = await openPage(new URL('browser.page.ts', import.meta.url), {
    files: {'/cnn.keras': fixture('cnn.keras')},
  });
  onTestFinished(close);
  const {name, weights} = await run(async ({tf}) => {
    const links = [];
    HTMLAnchorElement.prototype.click = function () {
      links.push(this);
    };
    const model = await tf.loadLayersModel('cnn.keras');
    await model.save('downloads://tuned.keras');
    const again = await tf.loadLayersModel(await (await fetch(links[0].href)).blob());
    return {
      name: links[0].download,
      weights: [model, again].map((one) => one.getWeights().map((weight) => weight.arraySync())),
    };
  });
  expect(name).toBe('tuned.keras');
  expect(weights[1]).toEqual(weights[0]);
});

test('a bundle holds the readers of Keras files only if it asks for them', async () => {
  const code = await bundleForBrowser("export {loadLayersModel} from 'tenonjs/layers';");
  expect(code).not.toMatch(/H5F_ACC_RDONLY|unzipSync/);
});
