// No routine assumes four lanes or one tile: the wasm backend's own tests pass on wider targets.
import * as tf from 'tenonjs';
import {afterAll, beforeAll, describe, expect, it, vi} from 'vitest';
import type {WasmBackend} from '../../src/backends/wasm/backend.js';
import type {Settings, Shortcut} from '../../src/backends/wasm/launch.js';
import {randomProgram} from '../compiler/random-programs.js';
import {toTensor} from '../conformance/compare.js';
import {Draw} from '../conformance/draw.js';
import {firstDifference} from '../support/closeness.js';
import {guardWorkspaces} from './guarded-workspaces.js';
import {WIDE_TARGETS} from './wide-targets.js';

/** With the rounds of each, unless `ROUNDS` asks for more. */
const SUITES = {
  '../conformance/kernels.test.ts': 12,
  '../wasm/products.test.ts': 5,
  '../wasm/windows.test.ts': 4,
  '../wasm/bounds.test.ts': 3,
};
const {ROUNDS} = process.env;

await tf.setBackend('wasm');
const backend = tf.backend() as WasmBackend;
const usual = backend.settings;
guardWorkspaces();

const random = (shape: number[], zeros = 0) => {
  const draw = new Draw(`${shape}`);
  const data = draw.tensor(shape, 'float32', {low: -1, high: 1, awkward: false});
  return toTensor({...data, values: data.values.map((value) => (draw.chance(zeros) ? 0 : value))}) as any;
};

/** Functions of an image with that many channels, which reach what the suites' few channels do not. */
const OVER_CHANNELS: Record<string, (x: tf.Tensor4D, channels: number) => tf.TensorContainer> = {
  depthwise: (x, channels) =>
    tf.relu(tf.add(tf.depthwiseConv2d(x, random([3, 3, channels, 1]), 1, 'same'), random([channels]))),
  'depthwise gradients': (x, channels) =>
    tf.grads((y, w) => tf.sum(tf.square(tf.depthwiseConv2d(y as never, w as never, 2, 'same'))))([
      x,
      random([2, 2, channels, 1]),
    ]),
  pools: (x) => [
    tf.maxPool(x, 3, 2, 'same'),
    tf.avgPool(x, 5, 1, 'same'),
    tf.maxPoolWithArgmax(x, 2, 2, 'valid').indexes,
  ],
  'pools of one channel': (x) =>
    [1, 2, 3].map((stride) => tf.maxPool(x.reshape([1, 5, -1, 1]) as never, 3, stride, 'same')),
  resizes: (x) => [
    tf.image.resizeBilinear(x, [7, 11]),
    tf.image.resizeNearestNeighbor(x.reshape([1, 5, -1, 1]) as never, [3, 35]),
  ],
  warps: (x) => tf.image.cropAndResize(x, [[0.1, -0.2, 0.9, 0.8]], [0], [3, 35]),
  normalizations: (x) => [
    tf.localResponseNormalization(x, 2),
    tf.softmax(x),
    tf.logSoftmax(x.reshape([3, -1])),
  ],
  reductions: (x) => [0, 2, 3].flatMap((axis) => [tf.sum(x, axis), tf.argMax(x, axis), tf.cumsum(x, axis)]),
  'long rows': (x) => [tf.min(x), tf.argMin(x.flatten()), tf.topk(x.reshape([2, -1]), 3).indices],
  movements: (x) => [x.reshape([30, -1]).transpose(), tf.gather(x, [4, 0, 2], 2), tf.tile(x, [1, 1, 2, 2])],
};

/** Layers that each shortcut takes on every target. */
const SHORTCUT_LAYERS = {
  narrow: [[1, 3, 23, 48], [1, 1, 48, 2], 0],
  sparse: [[1, 19, 20, 70], [1, 1, 70, 75], 0.92],
  winograd: [[1, 14, 15, 37], [3, 3, 37, 53], 0],
} as const;

/** Compares a function with what it gives on cpu, called eagerly and compiled. */
async function expectAsOnCpu(fn: (x: any) => tf.TensorContainer, makeInput: () => tf.Tensor, label = '') {
  const x = makeInput();
  const results = (call: typeof fn) => {
    const outputs = tf.tidy(() => [call(x)].flat()) as tf.Tensor[];
    const values = outputs.flatMap((y) => [...y.dataSync()]);
    tf.dispose(outputs.filter((y) => y !== x));
    return values;
  };
  await tf.setBackend('cpu');
  const expected = results(fn);
  await tf.setBackend('wasm');
  const compiled = tf.jit(fn);
  for (const call of [fn, compiled])
    expect(firstDifference(results(call), expected, 3e-4), label).toBeUndefined();
  compiled.dispose();
  x.dispose();
}

describe.each(WIDE_TARGETS)('with $lanes lanes', async (target) => {
  const print = vi.spyOn(target, 'print');
  const use = (settings: Partial<Settings>) => void (backend.settings = {...usual, ...settings});
  beforeAll(() => use({target}));
  afterAll(() => {
    use({});
    expect(print).toHaveBeenCalled();
    print.mockRestore();
  });

  for (const [path, rounds] of Object.entries(SUITES))
    describe(path, async () => {
      vi.stubEnv('ROUNDS', ROUNDS ?? `${rounds}`);
      await import(`${path}?lanes=${target.lanes}`);
    });

  it.each(Object.keys(OVER_CHANNELS))(
    '%s: channels around a vector and several give what cpu gives',
    async (name) => {
      for (const channels of [target.lanes - 1, target.lanes, 5 * target.lanes + 3])
        await expectAsOnCpu(
          (x) => OVER_CHANNELS[name](x, channels),
          () => random([1, 5, 6, channels]),
          `${channels}`,
        );
    },
  );

  it.each(Object.keys(SHORTCUT_LAYERS))('the %s shortcut gives what cpu gives', async (name) => {
    const [input, filter, zeros] = SHORTCUT_LAYERS[name];
    const shortcut: Shortcut = {...(await import('tenonjs/backend/wasm/kernels'))[`${name}Shortcut`]};
    const attempt = vi.spyOn(shortcut, shortcut.gemm ? 'gemm' : 'convolution');
    use({target, shortcuts: [shortcut]});
    await expectAsOnCpu(
      (x) => tf.relu(tf.conv2d(x, random(filter, zeros), 1, 'same')),
      () => random(input),
    );
    use({target});
    expect(attempt).toHaveLastReturnedWith(true);
  });

  it('random programs give what cpu gives', async () => {
    for (let seed = 0; seed < 20; seed++) {
      const {fn, makeInput} = randomProgram(`wide ${seed}`);
      await expectAsOnCpu(fn, makeInput, `${seed}`);
    }
  });
});

it('shares no code, plan or packed weights between targets', () => {
  const [a, b] = [random([9, 20]), random([20, 50])];
  const expected = tf.matMul(a, b).dataSync();
  for (const target of WIDE_TARGETS) {
    const print = vi.fn(target.print);
    backend.settings = {...usual, target: {...target, name: `another of ${target.name}`, print}};
    expect(firstDifference(tf.matMul(a, b).dataSync(), expected, 1e-6)).toBeUndefined();
    expect(print, 'one packing and one product').toHaveBeenCalledTimes(2);
  }
  backend.settings = usual;
});
