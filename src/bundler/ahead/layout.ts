// Describes a compiled program in the form that the runtime reads.
import type {Standalone, StandaloneStep} from '../../backends/wasm/compile/standalone.js';
import type {Result} from '../../compiler/results.js';
import type {Program, Value} from '../../core/program.js';
import {sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {Layout, Port, Step} from './runtime.js';
import type {WeightsFile} from './weights.js';

const PAGE = 65536;

export interface Names {
  inputs: string[];
  outputs: string[];
}

function wordsOf({constant}: Value): Float32Array | Int32Array {
  const values = (constant as Tensor).dataSync();
  return values instanceof Uint8Array ? Int32Array.from(values) : values;
}

/** Steps by column, with each argument address less the one before, as that compresses best. */
function columnsOf(steps: StandaloneStep[]): number[][] {
  const relative = steps.map(([index, args, ...rest], at): Step => [
    index,
    args - (steps[at - 1]?.[1] ?? 0),
    ...rest,
  ]);
  return [0, 1, 2, 3].map((column) => relative.map((step) => step[column]));
}

/** Adds the constants to `weights`, so it must run while they are alive. */
export function layoutOf(
  standalone: Standalone,
  program: Program,
  results: Result[],
  names: Names,
  weights: WeightsFile,
): Layout {
  const addresses = new Map<Value, number>([
    ...program.inputs.map((value, index) => [value, standalone.inputs[index]] as const),
    ...program.outputs.map((value, index) => [value, standalone.outputs[index]] as const),
  ]);
  const constants = [...standalone.constants];
  let end = standalone.bytes;
  for (const {source} of results) {
    if (addresses.has(source)) continue;
    constants.push({value: source, address: end});
    addresses.set(source, end);
    end += 4 * sizeOf(source.shape);
  }
  const loads = constants.map(({value, address}) => weights.add(wordsOf(value), address));
  const portOf = (name: string, {source, shape}: Result): Port => [
    name,
    source.dtype,
    shape,
    addresses.get(source) as number,
  ];
  return {
    pages: Math.floor(end / PAGE) + 1,
    workspace: standalone.workspace,
    data: standalone.data.map(({address, values}) => [
      address,
      [...new Int32Array(values.buffer, values.byteOffset, values.length)],
    ]),
    loads,
    setup: columnsOf(standalone.setup),
    steps: columnsOf(standalone.steps),
    inputs: program.inputs.map((source, index) => portOf(names.inputs[index], {source, shape: source.shape})),
    outputs: results.map((result, index) => portOf(names.outputs[index], result)),
    weightBytes: weights.length,
  };
}
