// Runs one model on one backend, away from the page's thread. It posts each result as soon as it has it.
import * as tf from '../src/entries/index.js';
import '../src/entries/layers-keras.js';
import {imageAsInput, imageLayout, noise, wantedBy} from '../src/cli/portable/inputs.js';
import {quantile, timeSteps} from '../src/cli/portable/measuring.js';
import {openModel, type OpenModel} from '../src/cli/portable/models.js';
import {messageOf} from '../src/core/errors.js';
import {getThreadsCount} from '../src/entries/backend-wasm.js';
import type {PortInfo} from '../src/graph/graph.js';
import {fileAt, type Files, type Source} from './files.js';
import type {Answer, Job, Output} from './jobs.js';

const WARM_UP_MS = 400;
const MEASURING_MS = 800;

const post: (answer: Answer) => void = postMessage.bind(globalThis);
const used: Files = new Map();
const missing: string[] = [];

/** The loaders ask for each file as they would ask a server, so that the playground opens whatever they do. */
function open({main, files}: Source): Promise<OpenModel> {
  const folder = main ? '' : 'unzipped.keras/';
  const fetchFunc = async (url: unknown): Promise<Response> => {
    const path = decodeURIComponent(`${url}`.slice(folder.length)).replace(/^\.\//, '');
    const file = path.startsWith(`${main}/`) ? undefined : fileAt(files, path);
    if (file) used.set(path, file);
    else if (!/(^metadata|\/model|\.weights)\.json$/.test(path)) missing.push(path);
    return new Response(file, {status: file ? 200 : 404});
  };
  return openModel(folder + encodeURIComponent(main), {fetchFunc});
}

function takesPicture(input: PortInfo): boolean {
  return Boolean(input.shape && imageLayout(wantedBy(input)));
}

async function describe({source}: Job): Promise<void> {
  await tf.setBackend('cpu');
  const {run: _run, ...model} = await open(source);
  const inputs = model.inputs.map((input) => ({
    ...input,
    takesPicture: takesPicture(input),
    defaultRange: wantedBy(input).range,
  }));
  post({description: {...model, inputs, used}});
}

async function timeFor(run: () => Promise<unknown>, milliseconds: number): Promise<number[]> {
  const times: number[] = [];
  for (const end = performance.now() + milliseconds; times.length === 0 || performance.now() < end;) {
    const start = performance.now();
    await run();
    times.push(performance.now() - start);
  }
  return times;
}

async function measure({source, picture, range, backend = ''}: Job): Promise<void> {
  if (!(await tf.setBackend(backend))) throw new Error('this browser does not offer it');
  post({timing: {isSoftware: (tf.backend() as {isFallback?: boolean}).isFallback}});
  const model = await open(source);
  const inputs = model.inputs.map((input, index) =>
    takesPicture(input)
      ? imageAsInput(tf.browser.fromPixels(picture as ImageData, 4), wantedBy(input, range))
      : noise(wantedBy(input), index + 1),
  );
  let outputs: Output[] = [];
  const run = async (): Promise<void> => {
    const tensors = await model.run(inputs);
    const values = await Promise.all(tensors.map((tensor) => tensor.data()));
    outputs = tensors.map(({shape, dtype}, at) => ({
      name: model.outputs[at].name,
      shape,
      dtype,
      values: values[at],
    }));
    tf.dispose(tensors);
  };
  const [firstRun] = await timeFor(run, 0);
  post({outputs, pictureShape: inputs[model.inputs.findIndex(takesPicture)]?.shape});
  await timeFor(run, WARM_UP_MS);
  const times = await timeFor(run, MEASURING_MS);
  // A GPU works after the call returns, so only these two can time each step.
  const {steps} = ['wasm', 'cpu'].includes(backend) ? await timeSteps(run, Math.min(times.length, 9)) : {};
  const threads = backend === 'wasm' ? getThreadsCount() : undefined;
  post({timing: {median: quantile(times, 0.5), firstRun, threads}, steps});
}

onmessage = async ({data}: MessageEvent<Job>): Promise<void> => {
  try {
    await (data.backend ? measure : describe)(data);
    post({isDone: true});
  } catch (error) {
    post({error: messageOf(error), missing});
  }
};
