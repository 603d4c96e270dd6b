// Arguments as JavaScript programs pass them.
import * as api from 'tenonjs';
import {expect, it} from 'vitest';
import {describeBackends} from '../support/backends.js';

const tf: any = api;
const matrix = [
  [1, -2],
  [3, 4],
];
const image = [
  [
    [[1], [2]],
    [[3], [4]],
  ],
];
const read = (result: any) =>
  tf.tensor_util.getTensorsInContainer(result).map((x: api.Tensor) => x.toString(true));

/** Each op with the arguments that it needs. */
const CALLS: [string, ...unknown[]][] = [
  ['oneHot', [1], 3],
  ['topk', matrix],
  ['range', 0, 3],
  ['eye', 2],
  ['norm', matrix],
  ['leakyRelu', matrix],
  ['conv1d', image[0], [[[2]]], 1, 'same'],
  ['localResponseNormalization', image],
  ['searchSorted', [1, 2], [2]],
  ['image.cropAndResize', image, [[0, 0, 1, 1]], [0], [3, 3]],
  ['image.rotateWithOffset', image, 1],
  ['image.nonMaxSuppression', [[0, 0, 1, 1]], [-1], 1],
  ['losses.huberLoss', [1], [4]],
];

describeBackends('arguments', () => {
  it.each(CALLS)('null is the default in %s', (name, ...args) => {
    const op = name.split('.').reduce((scope, part) => scope[part], tf);
    expect(read(op(...args, null, null, null, null))).toEqual(read(op(...args)));
  });

  it('null reaches an op of the user, and freezes a variable', () => {
    expect(tf.op({pass_: (value: unknown) => value})(null)).toBe(null);
    expect(tf.variable(tf.ones([1]), null).trainable).toBe(false);
  });

  it('the values of a tensor serve as a shape or as axes', () => {
    const results = (list: any) => [
      tf.tensor([1, 2], list(2, 1)),
      tf.zeros(list(2)),
      tf.randomUniform(list(2), 0, 1, null, 7),
      tf.tile(matrix, list(1, 2)),
      tf.transpose(matrix, list(1, 0)),
      tf.slice(matrix, list(1, 0), list(1, 1)),
      tf.sum(matrix, list(1)),
      tf.reshape(matrix, list(-1)),
    ];
    const typed = results((...values: number[]) => Int32Array.from(values));
    expect(read(typed)).toEqual(read(results(Array.of)));
    expect(typed.every(({shape}) => Array.isArray(shape))).toBe(true);
  });

  it('a buffer takes any kind of array', () => {
    expect(tf.buffer([2], 'float32', [1, 2]).toTensor().dataSync()).toEqual(Float32Array.of(1, 2));
    expect(tf.buffer([2], 'int32', Float64Array.of(1, -2)).toTensor().dataSync()).toEqual(
      Int32Array.of(1, -2),
    );
    expect(
      tf
        .buffer([2], 'bool', Buffer.from([0, 9]))
        .toTensor()
        .dataSync(),
    ).toEqual(Uint8Array.of(0, 1));
  });

  it('a gradient is that of the lists as they were at the call', () => {
    const f = (x: api.Tensor) => {
      const paddings = [[1, 0]];
      const y = tf.pad(x, paddings);
      paddings[0][0] = 0;
      return y.mul([1, 2, 3]).sum();
    };
    expect(tf.grad(f)([0, 0]).arraySync()).toEqual([2, 3]);
  });

  it('customGrad keeps what is saved, though a tidy then disposes it', () => {
    const exp = tf.customGrad((x: api.Tensor, save: any) => {
      tf.tidy(() => save([x.exp()]));
      return {value: x.exp(), gradFunc: (dy: api.Tensor, [y]: api.Tensor[]) => dy.mul(y)};
    });
    const jitted = tf.jit(tf.grad(exp));
    for (const slope of [tf.grad(exp), jitted]) expect(slope(tf.zeros([2])).arraySync()).toEqual([1, 1]);
    jitted.dispose();
  });

  it('whole numbers beside int32 are exact', () => {
    const ids = tf.cast([2 ** 24, 2 ** 24 + 1], 'int32');
    expect(ids.arraySync()).toEqual([2 ** 24, 2 ** 24 + 1]);
    expect(tf.equal(ids, 2 ** 24).arraySync()).toEqual([1, 0]);
    expect(tf.less([2 ** 24, 2 ** 24], ids).arraySync()).toEqual([0, 1]);
    expect(tf.greater(tf.cast([0, 1], 'int32'), 0.5).arraySync()).toEqual([0, 1]);
    expect(tf.searchSorted(ids, [2 ** 24 + 1]).arraySync()).toEqual([1]);
  });

  it('strings and complex numbers are padded, banded and resized', () => {
    const text = [
      ['a', 'b'],
      ['c', 'd'],
    ];
    expect(tf.pad(['a'], [[1, 1]], '-').arraySync()).toEqual(['-', 'a', '-']);
    expect(tf.pad(tf.complex([1], [2]), [[1, 0]], 5).arraySync()).toEqual([5, 0, 1, 2]);
    expect(tf.linalg.bandPart(text, 0, -1).arraySync()).toEqual([
      ['a', 'b'],
      ['', 'd'],
    ]);
    expect(tf.image.resizeNearestNeighbor([[['a'], ['b']]], [1, 4]).dataSync()).toEqual(['a', 'a', 'b', 'b']);
  });

  it('arguments of the wrong kind are named', () => {
    expect(() => tf.pad(['a'], [[1, 1]], 3)).toThrow('pad: a string tensor cannot be padded with 3.');
    expect(() => tf.clipByValue([1], tf.scalar(0), 1)).toThrow('clipByValue: the bounds must be numbers.');
    expect(() => tf.variable(tf.ones([1])).assign([1])).toThrow('can take only a tensor.');
    expect(() => tf.reshape([1], 1)).toThrow('reshape: a shape must be a list');
  });
});

describeBackends(
  'a kernel written for TensorFlow.js',
  () => {
    it('reads by location and frees its temporaries', () => {
      tf.registerKernel({
        kernelName: 'Corner',
        backendName: 'cpu',
        kernelFunc({inputs, backend}: any) {
          const negated = tf.getKernel('Neg', 'cpu').kernelFunc({inputs, backend});
          const corner = backend.bufferSync(negated).get(1, 0);
          backend.disposeIntermediateTensorInfo(negated);
          return backend.makeTensorInfo([], 'float32', Float32Array.of(corner));
        },
      });
      const before = tf.memory().numDataBuffers;
      expect(
        tf
          .engine()
          .runKernel('Corner', {x: tf.tensor(matrix)})
          .arraySync(),
      ).toBe(-3);
      expect(tf.memory().numDataBuffers).toBe(before + 2);
      tf.unregisterKernel('Corner', 'cpu');
    });
  },
  ['cpu'],
);
