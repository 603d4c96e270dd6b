// Needs no GPU: a driver that computes nothing sees every shader that the kernels ask for.
import * as tf from 'tenonjs';
import {afterAll, beforeAll, expect, it} from 'vitest';
import {GpuBackend} from '../../src/backends/shaders/backend.js';
import {type Launch, link} from '../../src/backends/shaders/code/link.js';
import {toWgsl} from '../../src/backends/webgpu/wgsl.js';
import {BoundedCache} from '../../src/core/bounded-cache.js';
import {caseMakerOf, mapCaseInputs, toTensor} from '../conformance/compare.js';
import {Draw} from '../conformance/draw.js';

const launches: Launch[] = [];
const nothing = () => undefined;
const driver = {
  ...{name: 'idle', parts: 4, scatters: true, sharesMemory: true, maxVectors: 2 ** 26},
  ...{check: nothing, free: nothing, upload: nothing, compile: nothing, endBatch: nothing, dispose: nothing},
  allocate: (vectors: number, parts: number) => ({vectors, parts}),
  readSync: (_: unknown, size: number) => new Int32Array(size),
  run: (launch: Launch) => launches.push(launch),
};

function launchesOf(action: () => unknown) {
  tf.tidy(() => void action());
  return launches.splice(0);
}

beforeAll(async () => {
  tf.registerBackend('idle', () => new (GpuBackend as any)(driver), 0);
  tf.copyRegisteredKernels('webgpu', 'idle');
  await tf.setBackend('idle');
  tf.env().set('GPU_HOST_THRESHOLD', 0);
});
afterAll(() => tf.removeBackend('idle'));

it('a cached shader is the one that each later call would generate', () => {
  let compared = 0;
  for (const {kernelName} of tf.getKernelsForBackend('idle').filter((config) => 'body' in config)) {
    for (let round = 0; round < 8; round++) {
      const call = caseMakerOf(kernelName)(new Draw(`${kernelName} ${round}`));
      const run = () => tf.engine().runKernel(kernelName, mapCaseInputs(call, toTensor), call.attrs);
      for (const {shader, dispatch} of launchesOf(run).filter(({shader}) => shader.variants.length < 2)) {
        const [fresh] = link([dispatch], new BoundedCache(1));
        expect(toWgsl(shader), `${dispatch.name} in ${kernelName}`).toBe(toWgsl(fresh.shader));
        compared++;
      }
    }
  }
  expect(compared).toBeGreaterThan(800);
});

const ones = (...shape: number[]) => tf.ones<any>(shape);

it.each(
  Object.entries({
    'a scatter': () => tf.unsortedSegmentSum(ones(1e6), tf.zeros([1e6], 'int32'), 3),
    'a product': () => tf.matMul(ones(1, 1e7), ones(1e7, 1)),
    'a pool': () => tf.avgPool(ones(1, 2000, 3000, 3), [2000, 3000], 1, 'valid'),
    'a filter gradient': () =>
      tf.grad((filter) => tf.conv2d(ones(1, 1000, 1000, 64), filter as tf.Tensor4D, 1, 'same'))(
        ones(9, 9, 64, 256),
      ),
  }),
)('no invocation of %s over millions of elements takes more than 65,536 steps', (_, action) => {
  const steps = launchesOf(action).map(({dispatch}) => dispatch.steps ?? 1);
  expect(Math.max(...steps)).toBeGreaterThan(1000);
  expect(Math.max(...steps)).toBeLessThanOrEqual(2 ** 16);
});
