import {type Command, Option} from 'commander';
import {existsSync, realpathSync} from 'node:fs';
import {pathOf} from '../../node/files/handler.js';
import {basename, dirname, join, resolve} from 'node:path';
import {readModel} from '../../bundler/models.js';
import {writeFiles} from '../../bundler/output.js';
import {fail} from '../../core/errors.js';
import {modelJSONText} from '../../io/artifacts.js';
import {isBytes} from '../../io/model-files.js';
import type {ModelArtifacts} from '../../io/types.js';
import {isKerasSource} from '../../layers/saving/keras-file.js';
import type {Feed} from '../feeds.js';
import type {Output} from '../output-files.js';
import {quantile} from '../portable/measuring.js';
import {openModel, type OpenModel} from '../portable/models.js';
import {LEAST_QUANTIZED, type Precision, PRECISIONS} from '../quantizing/levels.js';
import {quantizeManifest} from '../quantizing/manifest.js';
import {countEach, printTable, showBytes, showTime, toJSON} from '../report.js';
import {
  addSessionOptions,
  mentionNoise,
  repeat,
  type SessionOptions,
  startSession,
  timedRun,
} from '../session.js';

interface Options extends SessionOptions {
  to: Precision;
  out?: string;
}

const WEIGHTS_FILE = 'weights.bin';

async function measure(
  model: OpenModel,
  feeds: Feed[],
): Promise<{outputs: Output[]; bytes: number; medianMs: number}> {
  const {outputs} = await timedRun(model, feeds);
  const run = async (): Promise<number> => (await timedRun(model, feeds)).milliseconds;
  await repeat(run, 2, 0.3);
  return {outputs, bytes: model.bytes, medianMs: quantile(await repeat(run, 5, 0.5), 0.5)};
}

/** The largest error, and the root mean square of the errors over that of the values. Both are NaN if the shapes differ. */
function errorOf(
  {name, shape, data}: Output,
  changed: Output,
): {name: string; largest: number; relative: number} {
  let [largest, errors, squares] = [`${shape}` === `${changed.shape}` ? 0 : NaN, 0, 0];
  for (let at = 0; at < data.length; at++) {
    const [value, other] = [data[at], changed.data[at]] as number[];
    const error = Object.is(value, other) ? 0 : Math.abs(value - other);
    largest = Math.max(largest, error);
    errors += error ** 2;
    if (Number.isFinite(value)) squares += value ** 2;
  }
  return {name, largest, relative: largest && Math.sqrt(errors / squares)};
}

function filesOf(artifacts: ModelArtifacts, out: string): Record<string, string | Uint8Array> {
  const {modelTopology, weightData} = artifacts;
  if (isBytes(modelTopology)) return {[out]: new Uint8Array(modelTopology as ArrayBuffer)};
  return {
    [join(out, 'model.json')]: modelJSONText(artifacts, WEIGHTS_FILE),
    [join(out, WEIGHTS_FILE)]: new Uint8Array(weightData as ArrayBuffer),
  };
}

function isSamePlace(first: string, second: string): boolean {
  return [first, second].every(existsSync) && realpathSync(first) === realpathSync(second);
}

async function quantize(location: string, options: Options): Promise<void> {
  const original = isKerasSource(location) ? undefined : await readModel(location);
  const isOnnx = original?.format === 'onnx';
  if (!original || (!isOnnx && isBytes(original.modelTopology)))
    fail(
      `${location} cannot be written again in its format. Only ONNX files and model.json can be quantized.`,
    );
  const path = resolve(pathOf(location));
  const source = basename(path) === 'model.json' ? dirname(path) : path;
  const {
    to,
    out = `${basename(source).replace(/\.(onnx|json)([?#].*)?$/i, '')}-${to}${isOnnx ? '.onnx' : ''}`,
  } = options;
  const places = [source, ...(!isOnnx && source.endsWith('.json') ? [dirname(source)] : [])];
  if (places.some((place) => isSamePlace(place, pathOf(out))))
    fail(`--out ${out} is where the original is. Choose another place.`);

  const {model, feeds} = await startSession({load: async () => original}, options);
  const {artifacts, changed} = (
    isOnnx ? (await import('../quantizing/onnx.js')).quantizeOnnx : quantizeManifest
  )(original, to);
  if (changed.length === 0)
    fail(
      `${location} has no float32 matrix or filter of ${LEAST_QUANTIZED} values or more that ${to} would make smaller.`,
    );
  const {outputs, ...before} = await measure(model, feeds);
  const {outputs: changedOutputs, ...after} = await measure(
    await openModel({load: async () => artifacts}),
    feeds,
  );
  await writeFiles(filesOf(artifacts, out));

  mentionNoise(feeds, options);
  const errors = outputs.map((output, at) => errorOf(output, changedOutputs[at]));
  const counts = countEach(changed);
  if (options.json)
    return console.log(
      toJSON({out, weights: Object.fromEntries(counts), original: before, quantized: after, errors}),
    );
  printTable(
    `Wrote ${out}. Weights: ${counts.map(([name, count]) => `${count} as ${name}`).join(', ')}.`,
    [
      ['', 'size', 'time'],
      ...Object.entries({original: before, [to]: after}).map(([name, {bytes, medianMs}]) => [
        name,
        showBytes(bytes),
        showTime(medianMs),
      ]),
    ],
    [1, 2],
  );
  printTable(
    'Errors',
    [
      ['', 'largest', 'relative'],
      ...errors.map(({name, largest, relative}) => [
        name,
        largest.toPrecision(2),
        `${(100 * relative).toFixed(2)}%`,
      ]),
    ],
    [1, 2],
  );
}

export function addQuantizeCommand(program: Command): void {
  addSessionOptions(
    program.command('quantize').description('write an ONNX file or a model.json with smaller weights'),
  )
    .addOption(
      new Option('--to <precision>', 'what the weights become').choices(PRECISIONS).makeOptionMandatory(),
    )
    .option(
      '-o, --out <path>',
      'the ONNX file, or the folder of the model.json (default: <name>-<precision>, here)',
    )
    .action(quantize);
}
