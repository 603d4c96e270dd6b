import {measure} from './calls.mjs';

/** The exports of a page that runs one model with either library. `openModel` serves what it fetches. */
export function modelRunner(tf) {
  let model, inputs;
  const predict = async () => {
    const tensors = Object.fromEntries(
      inputs.map(({name, values, shape, dtype}) => [name, tf.tensor(values, shape, dtype)]),
    );
    const outputs = [model.execute(tensors)].flat();
    const results = await Promise.all(outputs.map(async (y) => ({shape: y.shape, values: await y.data()})));
    tf.dispose([tensors, outputs]);
    return results;
  };
  return {
    async load(backend, name) {
      if (!(await tf.setBackend(backend))) throw new Error(`${backend} does not start.`);
      model?.dispose();
      model = await tf.loadGraphModel(`/models/${name}.json`);
      inputs = await (await fetch('/inputs.json')).json();
      for (const input of inputs)
        input.values = (input.dtype === 'int32' ? Int32Array : Float32Array).from(input.values);
    },
    /** From the input's values to the outputs' values. */
    time: async () => ({...(await measure(predict)), result: undefined}),
    outputs: async () => (await predict()).map(({shape, values}) => ({shape, values: Array.from(values)})),
  };
}
