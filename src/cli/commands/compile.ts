import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {gzipSync} from 'node:zlib';
import type {Command} from 'commander';
import {writeFiles} from '../../bundler/output.js';
import {chooseShapes} from '../feeds.js';
import {printTable, showBytes, toJSON} from '../report.js';
import {collect, MODEL_ARGUMENT} from '../session.js';

interface Options {
  out: string;
  shape?: string[];
  output?: string[];
  json?: boolean;
}

async function runCompile(location: string, {out, shape, output = [], json}: Options): Promise<void> {
  const {compileAhead} = await import('../../bundler/ahead/compile.js');
  const files = await compileAhead(location, {
    outputs: output,
    chooseShapes: (inputs) => chooseShapes(inputs, shape),
  });
  const sizes = Object.entries(files).map(([name, contents]) => ({
    name,
    bytes: Buffer.byteLength(contents),
    gzipped: gzipSync(contents, {level: 9}).length,
  }));
  // Node.js takes `index.js` for an ES module only if the nearest package says so.
  if (!existsSync(join(out, 'package.json'))) files['package.json'] = '{"type": "module"}\n';
  await writeFiles(
    Object.fromEntries(Object.entries(files).map(([name, contents]) => [join(out, name), contents])),
  );
  if (json) return console.log(toJSON({out, files: sizes}));
  const rows = sizes.map(({name, bytes, gzipped}) => [name, showBytes(bytes), showBytes(gzipped)]);
  printTable(
    `Wrote ${out}. A host loads only one of the two wasm files.`,
    [['', 'raw', 'gzipped'], ...rows],
    [1, 2],
  );
}

export function addCompileCommand(program: Command): void {
  program
    .command('compile')
    .description('compile a model ahead of time into a wasm module that needs no library')
    .argument('<model>', MODEL_ARGUMENT)
    .requiredOption('-o, --out <folder>', 'where to write it')
    .option('--shape <[name=]1,h,w,3>', "an input's shape, where the model leaves it free", collect)
    .option(
      '--output <node>',
      "a node to compute in place of the model's outputs; repeat it for each",
      collect,
    )
    .option('--json', 'print JSON')
    .action(runCompile);
}
