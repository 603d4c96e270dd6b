import {afterAll, beforeAll, describe, expect, it} from 'vitest';
import {noBrowser} from '../browser/harness/index.mjs';
import {disagreement, MODELS} from '../models/catalogue.mjs';
import {GPU_BACKENDS, launchGpuBrowser, openModel} from './browser.mjs';

// A software GPU takes minutes over all the benchmark models, which ALL_MODELS=1 asks for.
const chosen = MODELS.filter(({name, benchmark}) =>
  process.env.ALL_MODELS ? benchmark : ['blazeface-front', 'emotion'].includes(name),
);

describe.skipIf(noBrowser)('on a GPU', () => {
  let browser;
  beforeAll(async () => void (browser = await launchGpuBrowser()));
  afterAll(() => browser.close());

  it.each(chosen)('$name agrees with wasm', {timeout: 900_000}, async (model) => {
    const {call, close} = await openModel(browser, model);
    const outputsOn = (backend: string) => call('load', backend, model.name).then(() => call('outputs'));
    try {
      const expected = await outputsOn('wasm');
      for (const backend of GPU_BACKENDS)
        expect.soft(disagreement(model, await outputsOn(backend), expected), backend).toBeUndefined();
    } finally {
      await close();
    }
  });
});
