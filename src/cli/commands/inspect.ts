import type {Command} from 'commander';
import {setBackend} from '../../core/backend-registry.js';
import {fail} from '../../core/errors.js';
import {openModel} from '../portable/models.js';
import {countEach, printTable, showBytes, showSpec, toJSON} from '../report.js';
import {MODEL_ARGUMENT} from '../session.js';

const TITLES: Record<string, string> = {onnx: 'An ONNX', tflite: 'A TensorFlow Lite'};

async function inspect(location: string, {json}: {json?: boolean}): Promise<void> {
  await setBackend('cpu');
  const {format, inputs, outputs, ops, unsupportedOps, parameters, bytes} = await openModel(location);
  const counts = countEach(ops);
  if (json) {
    const ports = inputs.map((input) => ({...input, alias: undefined}));
    console.log(
      toJSON({
        format,
        inputs: ports,
        outputs,
        ops: Object.fromEntries(counts),
        unsupportedOps,
        parameters,
        bytes,
      }),
    );
  } else {
    console.log(
      `${TITLES[format] ?? `A ${format}`} model of ${parameters.toLocaleString('en-US')} parameters, stored in ${showBytes(bytes)} (${bytes} bytes).`,
    );
    printTable(
      'Inputs',
      inputs.map((input) => [input.name, showSpec(input)]),
    );
    printTable(
      'Outputs',
      outputs.map((output) => [output.name, showSpec(output)]),
    );
    printTable(
      format === 'layers' ? 'Layers' : 'Ops',
      counts.map(([op, count]) => [op, `${count}`, unsupportedOps.includes(op) ? 'not supported' : '']),
      [1],
    );
  }
  if (unsupportedOps.length > 0) fail(`these ops are not supported: ${unsupportedOps.join(', ')}.`);
}

export function addInspectCommand(program: Command): void {
  program
    .command('inspect')
    .description("show a model's inputs, outputs, ops, parameters and bytes")
    .argument('<model>', MODEL_ARGUMENT)
    .option('--json', 'print JSON')
    .action(inspect);
}
