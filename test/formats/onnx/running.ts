import * as tf from 'tenonjs';
import {expect} from 'vitest';
import {take} from '../../graph/build.js';
import type {Value} from './build.js';

export function toTensor({type, shape, values}: Value): tf.Tensor {
  if (type === 'string') return tf.tensor(values as string[], shape, type);
  return tf.tensor(
    Array.from(values, Number),
    shape,
    type === 'bool' ? type : type.includes('int') ? 'int32' : 'float32',
  );
}

/** Runs a file interpreted, twice compiled and asynchronously, and gives each run's outputs. Nothing may be left. */
export async function runEveryWay(
  file: Uint8Array | string,
  feeds: Record<string, Value>,
  options?: tf.io.LoadOptions,
) {
  const before = tf.memory();
  const model = await tf.loadGraphModel(file, options);
  const inputs = Object.fromEntries(Object.entries(feeds).map(([name, feed]) => [name, toTensor(feed)]));
  try {
    return [...[0, 1, 2].map(() => take(model.execute(inputs))), take(await model.executeAsync(inputs))];
  } finally {
    model.dispose();
    tf.dispose(inputs);
    expect(tf.memory()).toMatchObject({numTensors: before.numTensors, numDataBuffers: before.numDataBuffers});
  }
}
