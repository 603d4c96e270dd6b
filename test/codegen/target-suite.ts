// What every target must pass: the wasm backend's own tests, and layers that are wide enough for any vector.
import * as tf from 'tenonjs';
import {describe, expect, it, vi} from 'vitest';
import type {WasmBackend} from '../../src/backends/wasm/backend.js';
import type {Shortcut} from '../../src/backends/wasm/launch.js';
import {randomProgram} from '../compiler/random-programs.js';
import {toTensor} from '../conformance/compare.js';
import {Draw} from '../conformance/draw.js';
import {firstDifference} from '../support/closeness.js';
import {guardWorkspaces} from './guarded-workspaces.js';

/** With the rounds of each, unless `ROUNDS` asks for more. */
const SUITES = {
  '../conformance/kernels.test.ts': 12,
  '../wasm/products.test.ts': 5,
  '../wasm/windows.test.ts': 4,
  '../wasm/bounds.test.ts': 3,
  '../wasm/encoded.test.ts': 1,
};
const {ROUNDS} = process.env;

await tf.setBackend('wasm');
export const backend = tf.backend() as WasmBackend;
guardWorkspaces();

export const random = (shape: number[], zeros = 0) => {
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
export async function expectAsOnCpu(
  fn: (x: any) => tf.TensorContainer,
  makeInput: () => tf.Tensor,
  label = '',
) {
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

/** Declares the tests. The caller's hooks put the backend on the target. */
export function testTarget(name: string, lanes: number) {
  for (const [path, rounds] of Object.entries(SUITES))
    describe(path, async () => {
      vi.stubEnv('ROUNDS', ROUNDS ?? `${rounds}`);
      await import(`${path}?target=${name}`);
    });

  it.each(Object.keys(OVER_CHANNELS))(
    '%s: channels around a vector and several give what cpu gives',
    async (name) => {
      for (const channels of [lanes - 1, lanes, 5 * lanes + 3])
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
    const {settings} = backend;
    backend.settings = {...settings, shortcuts: [shortcut]};
    await expectAsOnCpu(
      (x) => tf.relu(tf.conv2d(x, random(filter, zeros), 1, 'same')),
      () => random(input),
    );
    backend.settings = settings;
    expect(attempt).toHaveLastReturnedWith(true);
  });

  it('random programs give what cpu gives', async () => {
    for (let seed = 0; seed < 20; seed++) {
      const {fn, makeInput} = randomProgram(`wide ${seed}`);
      await expectAsOnCpu(fn, makeInput, `${seed}`);
    }
  });
}
