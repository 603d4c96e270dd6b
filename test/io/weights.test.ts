import fc from 'fast-check';
import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {describeBackends} from '../support/backends.js';

const tfjs = await loadTfjs();
const valuesOf = (tensors) =>
  Object.entries<any>(tensors).map(([name, x]) => [name, x.dtype, x.shape, [...x.dataSync()]]);

function cut(buffer: ArrayBuffer, places: number[]) {
  const ends = [0, ...places.map((place) => place % (buffer.byteLength + 1)).sort((a, b) => a - b), Infinity];
  return ends.slice(1).map((end, index) => buffer.slice(ends[index], end));
}

const column = (dtype: string, element: fc.Arbitrary<unknown>) =>
  fc.tuple(fc.constant(dtype), fc.array(element));
const columns = fc.array(
  fc.oneof(
    column('float32', fc.float()),
    column('int32', fc.integer()),
    column('bool', fc.boolean()),
    column('string', fc.string({unit: 'grapheme'})),
  ),
);

describeBackends('weights', () => {
  test("are encoded to TensorFlow.js's bytes, and decoded however those are cut", () =>
    fc.assert(
      fc.asyncProperty(columns, fc.array(fc.nat()), async (drawn, places) => {
        const make = (library) =>
          Object.fromEntries(
            drawn.map(([dtype, values], index) => [`w${index}`, library.tensor1d(values, dtype)]),
          );
        const tensors = make(tf);
        const {data, specs} = await tf.io.encodeWeights(tensors);
        const theirs = await tfjs.io.encodeWeights(make(tfjs));
        expect([specs, new Uint8Array(data)]).toEqual([theirs.specs, new Uint8Array(theirs.data)]);
        expect(valuesOf(tf.io.decodeWeights(cut(data, places), specs))).toEqual(valuesOf(tensors));
        const stream = (ReadableStream as any).from(cut(data, places));
        expect(valuesOf(await tf.io.decodeWeightsStream(stream, specs))).toEqual(valuesOf(tensors));
      }),
      {seed: 1, numRuns: 60},
    ));

  test.each([
    ['float32', {dtype: 'float16'}],
    ['float32', {dtype: 'uint16', scale: 0.37, min: -9.1}],
    ['float32', {dtype: 'uint8', scale: 0.37, min: -9.1}],
    ['int32', {dtype: 'uint16', scale: 0.5, min: -100}],
  ])('of %s decode every pattern of %o as TensorFlow.js does', (dtype, quantization) => {
    const {buffer} = Uint16Array.from({length: 0x10000}, (_, index) => index);
    const specs: any = [{name: 'w', shape: [0x10000], dtype, quantization}];
    const [ours, theirs] = [tf, tfjs].map(({io}) => io.decodeWeights(buffer, specs).w.dataSync());
    expect(ours.findIndex((value, index) => !Object.is(value, theirs[index]))).toBe(-1);
  });

  test("do not share the caller's buffer, and may be named __proto__", () => {
    const data = Float32Array.of(1);
    const tensors = tf.io.decodeWeights(data.buffer, [{name: '__proto__', shape: [], dtype: 'float32'}]);
    data[0] = 2;
    expect(valuesOf(tensors)).toEqual([['__proto__', 'float32', [], [1]]]);
  });

  test('whose string is longer than the data are refused, and none is left', () => {
    const before = tf.memory().numTensors;
    const specs: any = [
      {name: 'fine', shape: [], dtype: 'int32'},
      {name: 'text', shape: [1], dtype: 'string'},
    ];
    expect(() => tf.io.decodeWeights(Int32Array.of(1, -1).buffer, specs)).toThrow(/'text'.*4294967295 bytes/);
    expect(tf.memory().numTensors).toBe(before);
  });
});
