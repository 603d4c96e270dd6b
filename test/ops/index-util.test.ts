import fc from 'fast-check';
import * as tf from 'tenonjs';
import {beforeAll, expect, it} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';

let tfjs;
beforeAll(async () => {
  tfjs = await loadTfjs();
});

const seeded = {seed: 1, numRuns: 200};
const listOf = <T>(item: fc.Arbitrary<T>, length: number) =>
  fc.array(item, {minLength: length, maxLength: length});
const shapeOf = (rank: number) => listOf(fc.integer({min: 1, max: 5}), rank);
const bounds = listOf(fc.integer({min: -6, max: 6}), 3);
const steps = listOf(fc.constantFrom(1, 1, 2, -1, -2), 3);
const mask = fc.nat(7);
const info = (shape: number[], dtype = 'float32') => ({shape, dtype, rank: shape.length});

// JSON has one zero.
const plain = (value: unknown) => JSON.parse(JSON.stringify(value));

function expectSame(namespace: string, name: string, ...args: unknown[]) {
  expect(plain(tf[namespace][name](...args)), name).toEqual(
    plain(tfjs[namespace][name](...structuredClone(args))),
  );
}

it('slice_util resolves strided slices as TensorFlow.js does', () => {
  const property = fc.property(
    shapeOf(4),
    bounds,
    bounds,
    steps,
    mask,
    mask,
    fc.nat(3),
    mask,
    (shape, begin, end, strides, open, close, at, added) => {
      const ellipsis = (1 << at) & 7;
      const axes = tf.slice_util.maskToAxes(ellipsis);
      expectSame('slice_util', 'maskToAxes', open);
      expectSame('slice_util', 'computeOutShape', begin, end, strides);
      expectSame(
        'slice_util',
        'getNormalizedAxes',
        shape,
        axes,
        1,
        begin,
        end,
        strides,
        open,
        close,
        ellipsis,
      );
      expectSame(
        'slice_util',
        'sliceInfo',
        shape,
        begin,
        end,
        strides,
        open,
        close,
        ellipsis,
        added & ~ellipsis,
        0,
      );
      expectSame('slice_util', 'sliceInfo', shape, [0, -1], [1, 0], [1, 1], 0, 0, 0, 0, open & 3);
    },
  );
  fc.assert(property, seeded);
});

it('slice_util describes boxes as TensorFlow.js does', () => {
  expectSame('slice_util', 'parseSliceParams', info([4, 5, 6]), [1, 2], [2, -1]);
  expectSame('slice_util', 'parseSliceParams', info([4, 5, 6]), 3);
  expectSame('slice_util', 'computeFlatOffset', [1, 2, 3], [30, 6]);
  expect(() => tf.slice_util.assertParamsValid(info([4, 5]) as never, [1, 2], [2, 4])).toThrow('[4,5]');
});

it('gather_util and scatter_util describe rows as TensorFlow.js does', () => {
  const property = fc.property(
    shapeOf(3),
    shapeOf(2),
    fc.integer({min: 1, max: 3}),
    (shape, places, depth) => {
      const indices = info([...places, depth], 'int32');
      expectSame('gather_util', 'prepareAndValidate', info(shape), indices);
      expectSame('scatter_util', 'calculateShapes', info([...places, ...shape.slice(depth)]), indices, shape);
    },
  );
  fc.assert(property, seeded);
});
