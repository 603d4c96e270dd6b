// Runs one model on one backend, away from the page's thread. It posts each result as soon as it has it.
import * as tf from '../src/entries/index.js';
import {getThreadsCount} from '../src/entries/backend-wasm.js';
import {imageAsInput, imageLayout, noise, wantedBy} from '../src/cli/portable/inputs.js';
import {quantile, timeSteps} from '../src/cli/portable/measuring.js';
import {openModel} from '../src/cli/portable/models.js';

const WARM_UP_MS = 400;
const MEASURING_MS = 800;

async function timeFor(run, milliseconds) {
  const times = [];
  const end = performance.now() + milliseconds;
  do times.push((await run()).milliseconds);
  while (performance.now() < end);
  return times;
}

async function describe({files}) {
  await tf.setBackend('cpu');
  const model = await openModel(tf.io.browserFiles(files));
  const inputs = model.inputs.map((input) => ({...input, takesPicture: takesPicture(input)}));
  postMessage({...model, inputs, run: undefined});
}

function takesPicture(input) {
  return Boolean(input.shape && imageLayout(wantedBy(input)));
}

async function measure({files, picture, range, backend}) {
  if (!(await tf.setBackend(backend))) throw new Error('this browser does not offer it');
  postMessage({isSoftware: tf.backend().isFallback});
  const model = await openModel(tf.io.browserFiles(files));
  const pixels = tf.browser.fromPixels(picture, 4);
  const inputs = model.inputs.map((input, index) =>
    takesPicture(input)
      ? imageAsInput(pixels, wantedBy(input, range))
      : noise(wantedBy(input, range), index + 1),
  );
  const run = async () => {
    const start = performance.now();
    const tensors = await model.run(inputs);
    const values = await Promise.all(tensors.map((tensor) => tensor.data()));
    const milliseconds = performance.now() - start;
    tf.dispose(tensors);
    const outputs = tensors.map(({shape, dtype}, index) => ({
      name: model.outputs[index].name,
      shape,
      dtype,
      values: values[index],
    }));
    return {outputs, milliseconds};
  };
  const first = await run();
  postMessage({outputs: first.outputs});
  await timeFor(run, WARM_UP_MS);
  const times = await timeFor(run, MEASURING_MS);
  // A GPU works after the call returns, so only these two can time each step.
  const {steps} = ['wasm', 'cpu'].includes(backend) ? await timeSteps(run, Math.min(times.length, 9)) : {};
  const threads = backend === 'wasm' ? getThreadsCount() : undefined;
  postMessage({median: quantile(times, 0.5), firstRun: first.milliseconds, steps, threads});
}

onmessage = async ({data}) => {
  try {
    await (data.backend ? measure : describe)(data);
    postMessage({isDone: true});
  } catch (error) {
    postMessage({error: error.message});
  }
};
