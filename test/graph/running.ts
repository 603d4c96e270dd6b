import * as tf from 'tenonjs';
import {expect, vi} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {expectClose} from '../support/closeness.js';
import {type Constant, take, toTensor} from './build.js';

type Feeds = Record<string, Constant>;

function tensorsOf(library: any, feeds: Feeds) {
  return Object.fromEntries(Object.entries(feeds).map(([name, feed]) => [name, toTensor(library, feed)]));
}

/** What TensorFlow.js gives for a model. */
export async function runInTfjs(artifacts: object, feeds: Feeds, fetches?: string[]) {
  const tfjs = await loadTfjs('cpu');
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
  try {
    return take(
      await tfjs.loadGraphModelSync(structuredClone(artifacts)).executeAsync(tensorsOf(tfjs, feeds), fetches),
    );
  } finally {
    warn.mockRestore();
  }
}

export function expectOutputs(actual: Constant[], expected: Constant[]) {
  const specs = (outputs: Constant[]) => outputs.map(({shape, dtype}) => ({shape, dtype}));
  expect(specs(actual)).toEqual(specs(expected));
  expected.forEach(({values}, index) => expectClose(actual[index].values, values, 1e-4));
}

/** Runs a model interpreted, compiled and asynchronously, and gives each run's outputs. Nothing may be left behind. */
export async function runEveryWay(artifacts: object, feeds: Feeds, fetches?: string[]) {
  const before = tf.memory();
  const model = tf.loadGraphModelSync(artifacts);
  const inputs = tensorsOf(tf, feeds);
  const results = [];
  try {
    tf.env().set('COMPILE', false);
    results.push(take(model.execute(inputs, fetches)));
    tf.env().set('COMPILE', true);
    for (let run = 0; run < 2; run++) results.push(take(model.execute(inputs, fetches)));
    results.push(take(await model.executeAsync(inputs, fetches)));
    return results;
  } finally {
    tf.env().set('COMPILE', true);
    model.dispose();
    tf.dispose(inputs);
    expect(tf.memory()).toMatchObject({numTensors: before.numTensors, numDataBuffers: before.numDataBuffers});
  }
}

/** Checks a model's outputs, however it is run. Without `expected`, TensorFlow.js gives them. */
export async function expectModel(
  artifacts: object,
  feeds: Feeds,
  fetches?: string[],
  expected?: Constant[],
) {
  expected ??= await runInTfjs(artifacts, feeds, fetches);
  for (const outputs of await runEveryWay(artifacts, feeds, fetches)) expectOutputs(outputs, expected);
}
