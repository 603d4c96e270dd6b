import {afterAll, beforeAll, describe, expect, it} from 'vitest';
import {launchFirefox, noFirefox, openPage} from '../browser/harness/index.mjs';

const PAGE = new URL('conformance.page.ts', import.meta.url);
const KERNELS = process.env.KERNELS ?? '';

describe.skipIf(noFirefox).each([
  {name: 'wasm with fused multiply-add', backend: 'wasm', rounds: 40, fuses: true},
  {name: 'wasm without fused multiply-add', backend: 'wasm', rounds: 40, fuses: false},
  {name: 'webgl', backend: 'webgl', rounds: 3},
  {name: 'webgpu', backend: 'webgpu', rounds: 3},
])('in Firefox, $name', {timeout: 900_000}, ({backend, rounds, fuses}) => {
  let browser, page;
  beforeAll(async () => {
    browser = await launchFirefox({'javascript.options.wasm_relaxed_simd': fuses ?? true});
    page = await openPage(PAGE, {browser, isolated: true});
  });
  afterAll(async () => {
    await page?.close();
    await browser?.close();
  });

  it('gives what cpu gives for every kernel', async () => {
    expect(await page.call('differences', backend, KERNELS, Number(process.env.ROUNDS ?? rounds))).toEqual(
      [],
    );
  });

  it('gives what cpu gives on larger tensors, eagerly and compiled', async () => {
    expect(await page.call('largeDifferences', backend)).toEqual([]);
  });

  it('keeps every int32, NaN and the infinities, through data and dataSync', async () => {
    await page.call('use', backend);
    expect(await page.call('extremes')).toEqual({
      sync: [
        [2 ** 31 - 3, 2 ** 31 - 2, 2 ** 24 - 1],
        [NaN, -Infinity, Infinity],
      ],
      async: [2 ** 24 + 1, -(2 ** 31), 2 ** 31 - 1],
    });
  });

  if (backend !== 'wasm') return;

  it('rounds as its name says', async () => {
    expect(await page.call('fusesMultiplyAdd')).toBe(fuses);
  });

  it('has threads, unless a policy forbids workers', async () => {
    expect(await page.call('multiplyOnThreads', 2)).toEqual({count: 2, product: 300});
    const {call, close} = await openPage(PAGE, {browser, isolated: true, csp: "worker-src 'none'"});
    expect(await call('multiplyOnThreads', 2).finally(close)).toEqual({count: 1, product: 300});
  });
});
