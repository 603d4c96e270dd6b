// Has workers run the chosen model on the chosen picture, and hands the results to the panels.
import {messageOf} from '../src/core/errors.js';
import {fill, note} from './elements.js';
import type {Source} from './files.js';
import {type Description, type Timing, work} from './jobs.js';
import {outputCards} from './outputs.js';
import {type Bundle, showBundle, showFigures, showStructure, showTimes} from './panels.js';
import {drawResult, type Sample} from './samples.js';
import {showSteps} from './steps.js';

/** The build fills it in. Only a site with no server has `bounds`, by a model's format or a Keras file's. */
declare const SITE: {samples: Sample[]; picture: string; bounds?: Record<string, Bundle>};
export const site = SITE;

/** A model that has opened. */
export interface Chosen {
  source: Source;
  model: Description;
  sample?: Sample;
  labels?: string[];
  /** What it takes pixels in, where something says so. */
  range?: number[];
  bundle?: Bundle;
}

export interface Settings {
  backends: string[];
  picture?: ImageData;
  range?: number[];
}

/** Bundling takes a core, so the next timing waits for it, but no longer than this. */
const BUNDLING_MS = 4000;

async function sizeBundle({source, model}: Chosen, signal: AbortSignal): Promise<Bundle> {
  const kind = model.format === 'layers' && !/\.json$/i.test(source.main) ? 'keras' : model.format;
  if (site.bounds) return {...site.bounds[kind], isBound: true};
  const body = new FormData();
  for (const [path, file] of model.used) body.append(`file/${encodeURIComponent(path)}`, file);
  body.append('main', source.main);
  const answer = await fetch('bundle', {method: 'POST', body, signal})
    .then((response): Promise<Bundle | {error: string}> => response.json())
    .catch(() => ({error: 'The playground’s server does not answer. Start it again, or run:'}));
  if ('error' in answer) throw new Error(answer.error);
  return answer;
}

/** Once the signal has fired, it changes nothing on the page. */
export async function analyse(
  chosen: Chosen,
  {backends, picture, range}: Settings,
  signal: AbortSignal,
): Promise<void> {
  const {source, model, sample, labels} = chosen;
  const lacksPicture = !picture && model.inputs.some(({takesPicture}) => takesPicture);
  const times: Record<string, Timing> = Object.fromEntries(
    backends.map((name) => [name, {status: 'waiting'}]),
  );
  const refresh = (): void => {
    showFigures(model, times, chosen.bundle);
    showTimes(times);
  };
  let [hasOutputs, hasSteps] = [false, false];

  const measure = async (backend: string): Promise<void> => {
    signal.throwIfAborted();
    times[backend].status = 'running…';
    refresh();
    await work({source, picture, range, backend}, signal, ({outputs, pictureShape, steps, timing}) => {
      Object.assign(times[backend], timing);
      if (outputs && !hasOutputs)
        fill(
          'outputs',
          sample && picture && drawResult(sample, outputs, picture),
          outputCards(outputs, {labels, picture, pictureShape, range}),
        );
      if (steps && !hasSteps) showSteps(backend, steps);
      [hasOutputs, hasSteps] = [hasOutputs || Boolean(outputs), hasSteps || Boolean(steps)];
      refresh();
    }).catch((error) => (times[backend].status = messageOf(error)));
  };
  const bundle = async (): Promise<void> => {
    const result = chosen.bundle ?? (await sizeBundle(chosen, signal).catch(messageOf));
    if (signal.aborted) return;
    if (typeof result !== 'string') chosen.bundle = result;
    showBundle(result, source.main || '.');
    refresh();
  };

  for (const id of ['outputs', 'steps', 'bundle']) fill(id, note('…'));
  showStructure(model);
  refresh();
  const [first, ...others] = lacksPicture ? [] : backends;
  if (first) await measure(first);
  await Promise.race([bundle(), new Promise((resolve) => setTimeout(resolve, BUNDLING_MS))]);
  for (const backend of others) await measure(backend);
  signal.throwIfAborted();
  refresh();
  if (!hasOutputs)
    fill('outputs', note(lacksPicture ? 'Choose a picture.' : 'The model has not run on any backend.'));
  if (!hasSteps) fill('steps', note('Steps are timed on wasm and on cpu.'));
}
