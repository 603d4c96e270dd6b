import * as tf from 'tenonjs';
import type {Value} from './build.js';

/** Loads a model from the page's server, and gives the outputs of three runs on each feed. */
export async function runModel(backend: string, url: string, feeds: Record<string, Value>[]) {
  if (!(await tf.setBackend(backend))) throw new Error(`${backend} does not start.`);
  const model = await tf.loadGraphModel(url);
  const runs = [];
  for (const feed of feeds) {
    const inputs = model.inputs.map(({name, dtype}) =>
      tf.tensor(feed[name].values as number[], feed[name].shape, dtype),
    );
    for (let run = 0; run < 3; run++) {
      const outputs = [await model.executeAsync(inputs)].flat();
      runs.push(
        await Promise.all(outputs.map(async (y) => ({shape: y.shape, values: Array.from(await y.data())}))),
      );
      tf.dispose(outputs);
    }
    tf.dispose(inputs);
  }
  model.dispose();
  return runs;
}
