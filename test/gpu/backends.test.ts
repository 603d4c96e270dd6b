import * as tf from 'tenonjs';
import {afterAll, beforeAll, beforeEach, describe, expect, it} from 'vitest';
import {noBrowser, openPage} from '../browser/harness/index.mjs';
import {summingWhile} from '../graph/loops.js';
import {GPU_BACKENDS, launchGpuBrowser} from './browser.mjs';

const PAGE = new URL('scenarios.page.ts', import.meta.url);
const ROUNDS = Number(process.env.ROUNDS ?? 3);

describe('in Node.js', () => {
  it('the GPU backends are registered, and neither is started nor the default', async () => {
    await tf.ready();
    expect(tf.getBackend()).toBe('wasm');
    expect(Object.keys(tf.engine().state.backends)).toEqual(['wasm']);
  });

  it.each(GPU_BACKENDS)('%s has every kernel', (backend) => {
    const namesOn = (name: string) =>
      tf
        .getKernelsForBackend(name)
        .map(({kernelName}) => kernelName)
        .sort();
    expect(namesOn(backend)).toEqual(namesOn('cpu'));
  });
});

describe.skipIf(noBrowser)('in Chromium', {timeout: 900_000}, () => {
  let browser, page;
  beforeAll(async () => {
    browser = await launchGpuBrowser();
    page = await openPage(PAGE, {browser});
  });
  afterAll(async () => {
    await page.close();
    await browser.close();
  });

  async function inNewPage(action: (call: any) => Promise<void>, options = {}) {
    const {call, close} = await openPage(PAGE, {browser, ...options});
    await action(call).finally(close);
  }

  it('a page works at once, and prefers wasm to a software GPU', async () => {
    expect(await page.call('defaults', false)).toEqual([3, 'wasm', 'wasm']);
  });

  it('products in workgroup memory give what cpu gives', async () => {
    expect(await page.call('largeDifferencesInWorkgroups')).toEqual([]);
  });

  it('webgl computes without a float extension, and says so where a float texture is asked for', () =>
    inNewPage(async (call) => {
      expect(await call('withoutFloatExtension')).toEqual({
        value: -1.5,
        exported: expect.stringContaining('EXT_color_buffer_float'),
      });
    }));

  it.each([true, false])('webgl keeps zero, NaN and the infinities where fast math answers %s', (answer) =>
    inNewPage(async (call) => expect(await call('differencesUnderFastMath', answer)).toEqual([])),
  );

  describe.each(GPU_BACKENDS)('%s', (backend) => {
    beforeEach(() => page.call('use', backend));

    it('gives what cpu gives for every kernel', async () => {
      expect(await page.call('differences', backend, process.env.KERNELS ?? '', ROUNDS)).toEqual([]);
    });

    it('gives what cpu gives on larger tensors, eagerly and compiled', async () => {
      expect(await page.call('largeDifferences', backend)).toEqual([]);
    });

    it.each(['float16', 'uint8', 'uint16', 'uint4'])(
      'a weight of %s gives what its values give',
      async (form) => {
        expect(await page.call('encodedDifferences', form)).toEqual([]);
      },
    );

    it('keeps every int32, NaN and the infinities, through data and dataSync', async () => {
      expect(await page.call('extremes')).toEqual({
        sync: [
          [2 ** 31 - 3, 2 ** 31 - 2, 2 ** 24 - 1],
          [NaN, -Infinity, Infinity],
        ],
        async: [2 ** 24 + 1, -(2 ** 31), 2 ** 31 - 1],
      });
    });

    it.each(['bilinear', 'nearest'])('keeps the edges of an image in a %s crop', async (method) => {
      expect(await page.call('cropEdges', method)).toEqual([]);
    });

    it('gives what cpu gives on awkward values, in tensors and in uniforms', async () => {
      const names = (process.env.OPS ?? 'mod,pow,maximum,lessEqual,log').split(',');
      expect(await page.call('edgeDifferences', backend, names)).toEqual([]);
    });

    it('computes a long dispatch in slices', async () => {
      expect(await page.call('embeddingGradient', 4000, 36)).toEqual({difference: undefined, dispatches: 2});
    });

    it('keeps large tensors on the GPU and shapes on the host, and compiles nothing for a new shape', async () => {
      expect(await page.call('transfers')).toEqual({moved: 0, size: [600], forShapes: 0, compiled: 0});
    });

    it('runs a compiled program fused and prepared, in flat memory', async () => {
      const submissions = backend === 'webgpu' ? 1 : 0;
      expect(await page.call('steadyRuns', 1000)).toEqual({
        dispatches: 2,
        shaders: 0,
        bindGroups: 0,
        submissions,
        grown: 0,
      });
    });

    it.each(['lstm', 'gru'])(
      "runs a compiled %s, forward and backward, as cpu's eager steps do",
      async (kind) => {
        const {differences, loops} = await page.call('recurrentDifferences', backend, kind);
        expect(differences).toEqual([]);
        expect(loops).toBeGreaterThanOrEqual(4);
      },
    );

    it("runs a graph loop's compiled body for each step", async () => {
      const {weightData, ...artifacts} = summingWhile();
      expect(
        await page.call('runGraph', {...artifacts, weightData: [...new Uint8Array(weightData)]}),
      ).toEqual({
        values: [-1771, -1772, -1773],
        products: 60,
      });
    });

    it('exchanges tensors with textures or buffers', async () => {
      expect(await page.call('roundTrip')).toEqual(Array.from({length: 150}, (_, index) => -index));
    });

    it('refuses a tensor beyond the device and an index out of range, and goes on', async () => {
      expect(await page.call('refusals')).toEqual({
        tooLarge: expect.stringMatching(/^add: .* beyond this GPU's limit/),
        badIndex: expect.stringMatching(/^gather: the index 200 /),
        leaked: 0,
        next: -1,
      });
    });

    it('in a worker takes pixels without the host, and after losing the device says so and goes on with wasm', () =>
      inNewPage(
        async (call) => {
          await call('use', backend);
          expect(await call('pixels')).toEqual({
            moved: 0,
            rgb: [1, 2, 3, 200, 100, 50, 9, 8, 7],
            red: [1, 200, 9],
            back: [200, 100, 50, 255],
          });
          const lost = expect.stringMatching(/was lost.*setBackend\('wasm'\)/);
          expect(await call('loss')).toEqual({
            errors: [lost, lost, lost],
            afterward: Math.fround(-Math.sin(1.7)),
          });
        },
        {worker: true},
      ));
  });
});
