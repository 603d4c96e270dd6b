// The options that `run`, `bench` and `quantize` share, and the model and inputs that they give.
import {type Command, InvalidArgumentError} from 'commander';
import {setThreadsCount} from '../backends/wasm/runtime/runtime.js';
import {setBackend} from '../core/backend-registry.js';
import type {DataType} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {dispose} from '../core/scopes.js';
import type {IOHandler} from '../io/types.js';
import {type Feed, type FeedOptions, makeFeeds} from './feeds.js';
import {openModel, type OpenModel} from './portable/models.js';
import type {Output} from './output-files.js';
import {printable} from './report.js';

export interface SessionOptions extends FeedOptions {
  backend: string;
  threads?: number;
  json?: boolean;
}

export const MODEL_ARGUMENT = 'the path or URL of a model.json, its folder, or an .onnx or .tflite file';

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

function parseRange(text: string): number[] {
  const range = text.split(',').map((part) => (part.trim() ? Number(part) : NaN));
  if (range.length !== 2 || !range.every(Number.isFinite))
    throw new InvalidArgumentError('It must be two numbers, as in -1,1.');
  return range;
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function addSessionOptions(command: Command): Command {
  return command
    .argument('<model>', MODEL_ARGUMENT)
    .option('-i, --input <[name=]file>', 'a .npy, .json, PNG or JPEG file; repeat it for each input', collect)
    .option(
      '--range <lo,hi>',
      'what pixels and noise are scaled to (default: 0,1, or as suits an integer type)',
      parseRange,
    )
    .option(
      '--shape <[name=]1,h,w,3>',
      'the shape of an image or of noise, where the model leaves it free',
      collect,
    )
    .option('-b, --backend <name>', 'wasm, cpu or tensorflow', 'wasm')
    .option('--threads <count>', 'how many threads wasm uses (default: one for each core)', parseCount)
    .option('--json', 'print JSON');
}

/** Starts the backend, loads the model and makes its inputs. */
export async function startSession(
  source: string | IOHandler,
  options: SessionOptions,
): Promise<{model: OpenModel; feeds: Feed[]; loadMs: number}> {
  if (options.threads) setThreadsCount(options.threads);
  if (!(await setBackend(options.backend))) fail(`the backend '${options.backend}' cannot start here.`);
  const start = performance.now();
  const model = await openModel(source);
  const loadMs = performance.now() - start;
  return {model, feeds: await makeFeeds(model.inputs, options), loadMs};
}

/** Says which inputs were made up. With `--json` it goes to standard error, so that the output stays JSON. */
export function mentionNoise(feeds: Feed[], {json}: SessionOptions): void {
  const names = feeds.filter(({file}) => !file).map(({name}) => name);
  const note = printable(`No --input for ${names.join(', ')}: using seeded noise.`);
  if (names.length > 0) console[json ? 'error' : 'log'](note);
}

/** Runs the model, waits for its values, and gives them with the time that this took. */
export async function timedRun(
  model: OpenModel,
  feeds: Feed[],
): Promise<{outputs: Output[]; milliseconds: number}> {
  const start = performance.now();
  const tensors = await model.run(feeds.map(({tensor}) => tensor));
  const values = await Promise.all(tensors.map((tensor) => tensor.data<DataType>()));
  const milliseconds = performance.now() - start;
  dispose(tensors);
  const outputs = tensors.map(({shape, dtype}, index) => ({
    name: model.outputs[index].name,
    shape,
    dtype,
    data: values[index],
  }));
  return {outputs, milliseconds};
}

/** The times of at least so many runs, which go on for at least so long. */
export async function repeat(run: () => Promise<number>, least: number, seconds: number): Promise<number[]> {
  const times: number[] = [];
  for (const end = performance.now() + 1000 * seconds; times.length < least || performance.now() < end;)
    times.push(await run());
  return times;
}
