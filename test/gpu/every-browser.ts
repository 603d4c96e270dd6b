// What the GPU backends must do in each browser.
import {afterAll, beforeAll, describe, expect, it} from 'vitest';
import {openPage, serve} from '../browser/harness/index.mjs';
import {GPU_BACKENDS} from './browser.mjs';

const PAGE = new URL('hosts.page.ts', import.meta.url);

/** With `addsNoise` the page makes the noise, and otherwise the browser must. */
export async function expectNoiseNoticed(browser: any, addsNoise: boolean) {
  const {call, logs, close} = await openPage(PAGE, {browser});
  try {
    if (addsNoise) await call('addNoise');
    expect(await call('defaults', true)).toEqual([3, 'wasm', 'wasm']);
    const changed = expect.stringContaining('came back changed');
    await call('use', 'webgl');
    expect(await call('readBothWays')).toEqual({sync: changed, async: changed});
    await call('use', 'webgpu');
    expect(await call('readBothWays')).toEqual({
      sync: expect.stringContaining('changes what is read from a canvas'),
      async: true,
    });
    expect(logs.flatMap((line: string) => /^Tenon does not choose (\w+)/.exec(line)?.[1] ?? [])).toEqual(
      GPU_BACKENDS,
    );
  } finally {
    await close();
  }
}

/** `best` is the backend that `ready()` should choose there, given a hardware GPU. */
export function describeHosting(launch: () => Promise<any>, best: string) {
  let browser, page;
  beforeAll(async () => {
    browser = await launch();
    page = await openPage(PAGE, {browser});
  });
  afterAll(async () => {
    await page?.close();
    await browser?.close();
  });

  it(`a page with a hardware GPU has webgl at once, and ${best} when ready`, async () => {
    const {call, close} = await openPage(PAGE, {browser});
    expect(await call('defaults', true).finally(close)).toEqual([3, 'webgl', best]);
  });

  it('where reads have noise, wasm is the default, and no wrong value is read', () =>
    expectNoiseNoticed(browser, true));

  it('state that is left in a shared WebGL context changes no result', async () => {
    await page.call('use', 'webgl');
    expect(await page.call('harmfulStates')).toEqual([]);
  });

  describe.each(['wasm', ...GPU_BACKENDS])('%s', (backend) => {
    it('takes the pixels that cpu takes, from every kind of source', async () => {
      expect(await page.call('pixelDifferences', backend)).toEqual([]);
    });

    it('refuses pixels from another origin, and goes on', async () => {
      const other = await serve({
        files: {
          '/a.svg':
            '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><rect width="4" height="4"/></svg>',
        },
      });
      const result = await page
        .call('afterForeignPixels', backend, `${other.url}/a.svg`)
        .finally(other.close);
      expect(result).toEqual(['SecurityError', 0, 37, 74]);
    });
  });

  it.each(GPU_BACKENDS)(
    "TensorFlow.js's warm-up compiles ahead on %s, and spoils no value",
    async (backend) => {
      await page.call('use', backend);
      // The first column of the weights is 0, 3, …, 207, whose sum is 7245.
      expect(await page.call('warmUp')).toEqual({
        compiledEarly: true,
        ranEarly: false,
        checked: true,
        compiledLate: 0,
        values: [7246, 14491],
      });
    },
  );
}
