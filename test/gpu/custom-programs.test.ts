import {afterAll, beforeAll, describe, expect, it} from 'vitest';
import {noBrowser, openPage} from '../browser/harness/index.mjs';
import {firstDifference} from '../support/closeness.js';
import {launchGpuBrowser} from './browser.mjs';

const PAGE = new URL('custom-programs.page.ts', import.meta.url);

const PROGRAMS = {
  'broadcast inputs': {
    inputs: {A: [3, 1, 5], B: [7, 1], scale: []},
    outputShape: [3, 7, 5],
    main: 'setOutput(getAAtOutCoords() - getBAtOutCoords() * getScale());',
  },
  'a loop, and an early return': {
    inputs: {x: [9, 30]},
    outputShape: [9],
    main: `int row = getOutputCoords();
      if (imod(row, 4) == 1) { setOutput(-1.0); return; }
      float sum = 0.0;
      for (int i = 0; i < 30; i++) sum += getX(row, i);
      setOutput(sum);`,
  },
  'a scalar': {inputs: {x: [2, 3, 2, 3]}, outputShape: [], main: 'setOutput(getX(1, 2, 0, 1));'},
  'six axes': {
    inputs: {x: [2, 3, 2, 3, 2]},
    outputShape: [2, 3, 2, 3, 2, 2],
    main: 'ivec6 c = getOutputCoords(); setOutput(getX(c.u, c.y, c.x, c.w, c.z) + float(c.v));',
  },
  'ints, and rounding to them': {
    inputs: {ints: [4, 5]},
    outputShape: [5, 4],
    main: 'ivec2 c = getOutputCoords(); int third = round(getInts(c.y, c.x) / 3.0); setOutput(float(third));',
  },
  NaN: {
    inputs: {x: [6]},
    outputShape: [6],
    main: 'float x = getXAtOutCoords(); float y = x > 0.5 ? NAN : x; setOutput(isnan(y) ? -1.0 : y);',
  },
  'uniforms, and another dtype': {
    inputs: {ints: [10]},
    outputShape: [10],
    dtype: 'float32',
    customUniforms: [
      {name: 'line', type: 'vec2'},
      {name: 'shifts', type: 'int', arrayIndex: 2},
    ],
    uniforms: [
      [0.25, 3],
      [10, 20],
    ],
    main: 'setOutput(line.x * getIntsAtOutCoords() + line.y + float(shifts[getOutputCoords() / 5]));',
  },
};

describe.skipIf(noBrowser)('compileAndRun', () => {
  let browser, tenon, peer;
  beforeAll(async () => {
    browser = await launchGpuBrowser();
    [tenon, peer] = await Promise.all([true, false].map((swap) => openPage(PAGE, {browser, swap})));
    expect([await tenon.call('start'), await peer.call('start')]).toEqual([true, true]);
  });
  afterAll(async () => {
    await Promise.all([tenon?.close(), peer?.close()]);
    await browser.close();
  });

  async function expectSame(...call: unknown[]) {
    const [actual, {shape, dtype, values}] = [await tenon.call(...call), await peer.call(...call)];
    expect(actual).toMatchObject({shape, dtype, leaks: false});
    expect(firstDifference(actual.values, values, 1e-5)).toBeUndefined();
  }

  it("smooths BlazePose's segmentation as TensorFlow.js does", () => expectSame('smooth'));

  it.each(Object.entries(PROGRAMS))('gives what TensorFlow.js gives with %s', (_, program) =>
    expectSame('runProgram', program),
  );

  it('is refused inside jit, which would take its result for a constant', () =>
    expect(tenon.call('runCompiled')).rejects.toThrow('a traced tensor cannot be read'));

  it('runs in a layer of a model, which is otherwise compiled', async () => {
    expect(await tenon.call('predictWithLayer')).toEqual([1, 4, 9, 16]);
  });

  it.each([
    [{packedOutput: true}, 'packed'],
    [{main: 'setOutput(gl_FragCoord.x);'}, 'gl_FragCoord'],
    [{main: 'setOutput(getY());'}, 'getY'],
    [{variableNames: ['x', 'y']}, 'names 2 inputs, but got 1'],
    [{customUniforms: [{name: 'line', type: 'vec2'}]}, "'line' needs 2 numbers, but got 0"],
  ])('refuses %j, and goes on', async (change, message) => {
    expect(await tenon.call('runProgram', {...PROGRAMS['a scalar'], ...change})).toContain(message);
    await expectSame('runProgram', PROGRAMS['a scalar']);
  });
});
