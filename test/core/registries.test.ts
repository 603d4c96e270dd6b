import * as tf from 'tenonjs';
import {createBackend} from 'tenonjs/backend/cpu/kernels';
import {afterEach, expect, it, vi} from 'vitest';
import {describeBackends} from '../support/backends.js';

afterEach(() => {
  if (tf.findBackendFactory('extra')) tf.removeBackend('extra');
  for (const {kernelName} of tf.getKernelsForBackend('extra')) tf.unregisterKernel(kernelName, 'extra');
  vi.restoreAllMocks();
});

describeBackends('data', (backend) => {
  const other = backend === 'cpu' ? 'wasm' : 'cpu';

  it('moves to the backend that needs it, with its clones, in every dtype', async () => {
    const tensors = [
      tf.tensor([1.5, 2]),
      tf.tensor([2 ** 24 + 1, 2], [2], 'int32'),
      tf.tensor([true, false]),
      tf.tensor(['a', 'b']),
      tf.complex([1, 2], [3, 4]),
    ];
    const expected = tensors.map((x) => x.dataSync());
    const clones = tensors.map((x) => x.clone());
    const [home, held] = [tf.backend(), tf.backend().numDataIds()];
    await tf.setBackend(other);
    expect(tensors.map((x) => tf.reverse(tf.reverse(x)).dataSync())).toEqual(expected);
    expect(home.numDataIds()).toBe(held - tensors.length);
    tf.dispose(tensors);
    await tf.setBackend(backend);
    expect(clones.map((x) => tf.tile(x, [1]).dataSync())).toEqual(expected);
  });
});

describeBackends('a registered kernel', (backend) => {
  it('may call ops, and takes a registered gradient', () => {
    tf.registerKernel({
      kernelName: 'Scale',
      backendName: backend,
      kernelFunc: ({inputs, attrs}) => tf.mul(inputs.x as tf.Tensor, attrs!.by as number),
    });
    const scale = (x: tf.Tensor) => tf.engine().runKernel<tf.Tensor>('Scale', {x}, {by: 3});
    expect(scale(tf.tensor([1, 2])).arraySync()).toEqual([3, 6]);
    expect(() => tf.grad(scale)([1, 2])).toThrow(/'Scale'.*'tenonjs\/gradients'/);
    tf.registerGradient({
      kernelName: 'Scale',
      inputsToSave: ['x'],
      gradFunc: (dy, [x], {by}) => ({x: () => tf.add(tf.mul(dy as tf.Tensor, by as number), x)}),
    });
    expect(tf.grad(scale)([1, 2]).arraySync()).toEqual([4, 5]);
    tf.unregisterGradient('Scale');
    tf.unregisterKernel('Scale', backend);
  });

  it('replaces a built-in one, and a missing one is named with its import', () => {
    const original = tf.getKernel('Reverse', backend);
    try {
      tf.registerKernel({kernelName: 'Reverse', backendName: backend, kernelFunc: () => tf.scalar(42)});
      expect(tf.reverse([1, 2]).arraySync()).toBe(42);
      tf.unregisterKernel('Reverse', backend);
      expect(() => tf.reverse([1, 2])).toThrow(
        new RegExp(`'Reverse' on backend '${backend}'.*'tenonjs/backend/${backend}'`),
      );
    } finally {
      tf.registerKernel(original);
    }
  });
});

it('starts a backend whose factory is async, and sets up and disposes its kernels', async () => {
  const [setupFunc, disposeFunc] = [vi.fn(), vi.fn()];
  expect(tf.registerBackend('extra', async () => createBackend(), 0)).toBe(true);
  expect(tf.registerBackend('extra', createBackend)).toBe(false);
  tf.registerKernel({...tf.getKernel('Add', 'cpu'), backendName: 'extra', setupFunc, disposeFunc});
  expect(await tf.setBackend('extra')).toBe(true);
  expect([tf.getBackend(), tf.tidy(() => tf.add(1, 2).arraySync())]).toEqual(['extra', 3]);
  tf.removeBackend('extra');
  expect([setupFunc.mock.calls.length, disposeFunc.mock.calls.length, tf.getBackend()]).toEqual([
    1,
    1,
    'wasm',
  ]);
});

it('keeps the active backend when another cannot start or is unknown', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
  await tf.setBackend('cpu');
  tf.registerBackend('extra', () => Promise.reject(new Error('no device')), 0);
  expect(await tf.setBackend('extra')).toBe(false);
  expect(warn.mock.calls[0][0]).toContain('no device');
  await expect(tf.setBackend('abacus')).rejects.toThrow("'abacus'");
  expect(tf.getBackend()).toBe('cpu');
});
