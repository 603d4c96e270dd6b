// Takes files from the user, has workers run them, and hands the results to the panels.
import {element, fill, note} from './elements.js';
import {showOutputs} from './outputs.js';
import {showBundle, showFigures, showSteps, showStructure, showTimes} from './panels.js';

/** A backend that needs longer than this for its few runs is stopped. */
const PATIENCE_SECONDS = 30;
/** A model whose input has no fixed size gets the picture at no more than this on a side. */
const MAX_PICTURE_SIDE = 640;

const byId = (id) => document.getElementById(id);
const site = await (await fetch('site.json')).json();
/** The model's files, and its bundle if it is a sample. */
let chosen;
let running;

function showFault(message) {
  Object.assign(byId('fault'), {textContent: message, hidden: !message});
}

/** Gives a job to a new worker, so that no backend or model inherits from another. */
function work(job, signal, onResult) {
  signal.throwIfAborted();
  const worker = new Worker('worker.js', {type: 'module'});
  let timer;
  return new Promise((resolve, reject) => {
    timer = setTimeout(
      () => reject(new Error(`stopped after ${PATIENCE_SECONDS} seconds`)),
      1000 * PATIENCE_SECONDS,
    );
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.onerror = ({message}) => reject(new Error(message ?? 'The worker cannot start.'));
    worker.onmessage = ({data}) =>
      data.error ? reject(new Error(data.error)) : data.isDone ? resolve() : onResult(data);
    worker.postMessage(job);
  }).finally(() => {
    clearTimeout(timer);
    worker.terminate();
  });
}

async function sizeBundle({files, bundle}, {format}, signal) {
  if (bundle) return bundle;
  if (!site.canBundle) return {...site.bounds[format], isBound: true};
  const body = new FormData();
  for (const file of files) body.append('file', file);
  try {
    return await (await fetch('bundle', {method: 'POST', body, signal})).json();
  } catch {
    signal.throwIfAborted();
    return {error: 'The playground’s server does not answer.'};
  }
}

async function analyse(source, signal) {
  const {files} = source;
  const backends = [...byId('backends').querySelectorAll(':checked')].map(({value}) => value);
  const report = {times: Object.fromEntries(backends.map((name) => [name, {status: 'waiting'}]))};
  const refresh = () => [showFigures(report), showTimes(report.times)];
  for (const id of ['outputs', 'steps', 'structure', 'bundle']) fill(id, note('…'));
  refresh();
  await work({files}, signal, (model) => showStructure((report.model = model)));
  refresh();
  const {width, height} = byId('picture');
  const picture = byId('picture').getContext('2d').getImageData(0, 0, width, height);
  const range = byId('range').value ? byId('range').value.split(',').map(Number) : undefined;
  const measure = async (backend) => {
    const entry = Object.assign(report.times[backend], {status: 'running…'});
    refresh();
    await work({files, picture, range, backend}, signal, ({outputs, steps, ...timing}) => {
      Object.assign(entry, timing);
      if (outputs && !report.outputs) showOutputs((report.outputs = outputs));
      if (steps && !report.steps) showSteps(backend, (report.steps = steps));
      refresh();
    }).catch((error) => {
      signal.throwIfAborted();
      entry.status = error.message;
    });
  };
  // Bundling takes a core, so it runs between two timings: after the first, which fills most of the page.
  if (backends.length > 0) await measure(backends[0]);
  source.bundle = report.bundle = await sizeBundle(source, report.model, signal);
  showBundle(report.bundle, byId('model-name').textContent);
  for (const backend of backends.slice(1)) await measure(backend);
  refresh();
  if (!report.outputs) fill('outputs', note('The model has not run on any backend.'));
  if (!report.steps) fill('steps', note('Steps are timed on wasm and on cpu.'));
}

/** Makes a change to the model or the picture, and then starts afresh. An earlier analysis is dropped. */
async function restart(change) {
  running?.abort();
  const {signal} = (running = new AbortController());
  showFault('');
  byId('results').ariaBusy = 'true';
  try {
    await change?.(signal);
    if (chosen) await analyse(chosen, signal);
  } catch (error) {
    if (!signal.aborted) showFault(error.message);
  }
  if (!signal.aborted) byId('results').ariaBusy = 'false';
}

function setModel(files, sample) {
  chosen = {files, bundle: sample?.bundle};
  byId('model-name').textContent = (files.find(({name}) => name.endsWith('.json')) ?? files[0]).name;
  for (const button of byId('samples').children)
    button.ariaPressed = `${button.textContent === sample?.title}`;
  byId('range').value = sample?.range ?? '';
}

async function setPicture(file) {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that this browser can read.`);
  });
  const scale = Math.min(1, MAX_PICTURE_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((length) => Math.ceil(length * scale));
  Object.assign(byId('picture'), {width, height})
    .getContext('2d', {willReadFrequently: true})
    .drawImage(bitmap, 0, 0, width, height);
}

function takeFiles(list) {
  const files = [...list];
  const picture = files.find(({type}) => type.startsWith('image/'));
  const others = files.filter(({type}) => !type.startsWith('image/'));
  if (files.length === 0) return;
  restart(async () => {
    if (others.length > 0) setModel(others);
    if (picture) await setPicture(picture);
  });
}

async function download(name, signal) {
  const response = await fetch(`samples/${name}`, {signal});
  if (!response.ok) throw new Error(`The sample ${name} is missing.`);
  return new File([await response.blob()], name);
}

async function setSample(sample, signal) {
  setModel(await Promise.all(sample.files.map((name) => download(name, signal))), sample);
}

fill(
  'samples',
  ...site.samples.map((sample) =>
    element('button', sample.title, {
      type: 'button',
      onclick: () => restart((signal) => setSample(sample, signal)),
    }),
  ),
);
byId('controls').onchange = ({target}) => {
  if (!target.files) return void restart();
  takeFiles(target.files);
  target.value = '';
};
for (const type of ['dragover', 'dragleave', 'drop']) {
  addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle('dragging', type === 'dragover');
    if (type === 'drop') takeFiles(event.dataTransfer.files);
  });
}
await setPicture(await download(site.picture));
if (!running) restart((signal) => setSample(site.samples[0], signal));
