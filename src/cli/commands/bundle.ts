import {resolve} from 'node:path';
import type {Command} from 'commander';
import type {Bundle} from '../../bundler/bundle.js';
import {writeFiles} from '../../bundler/output.js';
import {fail} from '../../core/errors.js';
import {printable, printTable, showBytes, toJSON} from '../report.js';
import {collect, MODEL_ARGUMENT} from '../session.js';

interface Options {
  model?: string[];
  entry?: string;
  backend?: string[];
  out?: string;
  config?: string;
  why?: string;
  json?: boolean;
}

const DEFAULT_OUT = 'tenon.bundle.js';

function explain({selection}: Bundle, {why: kernel = '', json}: Options): void {
  const chain = selection.kernels.get(kernel) ?? [];
  if (json) console.log(toJSON({kernel, chain}));
  else if (chain.length === 0) console.log(`Nothing needs the kernel ${printable(kernel)}.`);
  else console.log([`The kernel ${kernel} is needed by`, ...chain].map(printable).join('\n  '));
}

function report({selection, bytes, gzipped, parts}: Bundle, out: string, {json}: Options): void {
  const formats = [...selection.formats.keys()];
  const {backends, ops, gradients, isWhole} = selection;
  const kernels = [...selection.kernels.keys()].sort();
  if (json)
    return console.log(toJSON({out, bytes, gzipped, parts, backends, formats, ops, kernels, gradients}));
  const rows = Object.entries(parts).sort(([, a], [, b]) => b.bytes - a.bytes);
  printTable(
    `Wrote ${out}: ${ops.length} graph ops, ${kernels.length} kernels on ${backends.join(' and ')}, ${gradients.length} gradients.`,
    [
      ['', 'raw', 'gzipped'],
      ...[...rows, ['total', {bytes, gzipped}] as const].map(([name, size]) => [
        name,
        showBytes(size.bytes),
        showBytes(size.gzipped),
      ]),
    ],
    [1, 2],
  );
  if (isWhole)
    console.log(
      'The program hands on the whole library as one object, so every op is kept. Import names, or write tf.name.',
    );
}

async function runBundle(options: Options): Promise<void> {
  const {model = [], entry, backend, config} = options;
  if (model.length === 0 && !entry && !config) fail('give it a --model, an --entry or a --config.');
  const {bundle} = await import('../../bundler/bundle.js');
  const given = config
    ? await (await import('../../bundler/custom-module.js')).readCustomModuleConfig(config)
    : undefined;
  const models = [...(given?.options.models ?? []), ...model];
  const out = options.out ?? given?.out ?? DEFAULT_OUT;
  if ([entry, config, ...models].some((input) => input && resolve(input) === resolve(out)))
    fail(`--out would overwrite ${out}.`);
  const result = await bundle({
    ...given?.options,
    entry,
    isQuick: options.why !== undefined,
    models,
    backends: backend ?? given?.options.backends,
  });
  if (options.why) return explain(result, options);
  await writeFiles({[out]: result.code});
  report(result, out, options);
}

export function addBundleCommand(program: Command): void {
  program
    .command('bundle')
    .description('write one ES module with only what some models or a program need')
    .option('-m, --model <model>', `${MODEL_ARGUMENT}; repeat it for each model`, collect)
    .option('-e, --entry <file>', "a program that imports 'tenonjs'")
    .option('-b, --backend <name>', 'wasm, webgpu, webgl or cpu; repeat it for each (default: wasm)', collect)
    .option('-o, --out <file>', `where to write it (default: ${DEFAULT_OUT})`)
    .option('--config <file>', 'a config file of tfjs-custom-module')
    .option('--why <kernel>', 'say what needs a kernel, and write nothing')
    .option('--json', 'print JSON')
    .action(runBundle);
}
