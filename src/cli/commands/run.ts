import type {Command} from 'commander';
import {getBackend} from '../../core/backend-registry.js';
import {checkOutputFile, type Output, plainOutputs, writeOutputs} from '../output-files.js';
import {printTable, showSpec, showTime, toJSON} from '../report.js';
import {addSessionOptions, mentionNoise, type SessionOptions, startSession, timedRun} from '../session.js';

/** An output of more values than this is shown by its range and its largest value. */
const MAX_SHOWN = 8;

function summary({data}: Output): string {
  const show = (value: number | string): string =>
    typeof value === 'string' ? JSON.stringify(value) : `${Number(value.toPrecision(5))}`;
  if (data.length <= MAX_SHOWN || Array.isArray(data)) {
    return (
      Array.from<number | string, string>(data.slice(0, MAX_SHOWN), show).join(' ') +
      (data.length > MAX_SHOWN ? ' ...' : '')
    );
  }
  let [low, best, total] = [Infinity, 0, 0];
  data.forEach((value, index) => {
    low = Math.min(low, value);
    total += value;
    if (value > data[best]) best = index;
  });
  return `min ${show(low)}, mean ${show(total / data.length)}, max ${show(data[best])} at ${best}`;
}

async function run(location: string, options: SessionOptions & {output?: string}): Promise<void> {
  const {model, feeds, loadMs} = await startSession(location, options);
  if (options.output) checkOutputFile(options.output, model.outputs.length);
  const {outputs, milliseconds} = await timedRun(model, feeds);
  if (options.output) await writeOutputs(options.output, outputs);
  mentionNoise(feeds, options);
  const inputs = feeds.map(({name, tensor: {shape, dtype}, file}) => ({
    name,
    shape,
    dtype,
    source: file ?? 'noise',
  }));
  if (options.json) {
    console.log(
      toJSON({backend: getBackend(), loadMs, runMs: milliseconds, inputs, outputs: plainOutputs(outputs)}),
    );
    return;
  }
  printTable(
    'Inputs',
    inputs.map((input) => [input.name, showSpec(input), input.source]),
  );
  printTable(
    'Outputs',
    outputs.map((output) => [output.name, showSpec(output), summary(output)]),
  );
  console.log(`Loaded in ${showTime(loadMs)}; first run on ${getBackend()} in ${showTime(milliseconds)}.`);
  if (options.output) console.log(`Wrote ${options.output}.`);
}

export function addRunCommand(program: Command): void {
  addSessionOptions(program.command('run').description('run a model once and show its outputs'))
    .option('-o, --output <file>', 'write the outputs to a .json, .npy or .npz file')
    .action(run);
}
