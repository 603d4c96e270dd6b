import {fail} from '../core/errors.js';
import {dictionary} from '../core/state.js';
import type {Tensor} from '../core/tensor.js';
import type {NamedTensorMap} from '../core/types.js';
import {isBytes} from '../io/model-files.js';
import type {ModelArtifacts} from '../io/types.js';
import {type Executor, type Model, registerExecutors, unsupportedOps} from './executor.js';
import {disposeAll} from './interpreter.js';

/** A kind of model file: a reader, and a table of executors. */
export interface Format {
  /** The `format` of its artifacts. */
  name: string;
  /** For each domain, the executors by op. */
  executors: Record<string, Record<string, Executor<never>>>;
  /** The paths of the files that hold the model's weights, from the model's folder. */
  dataFiles?(bytes: Uint8Array): string[];
  /** Reads the graph and makes the weights, unless they have been streamed. It leaves no tensor if it throws. */
  read(artifacts: ModelArtifacts, streamed?: NamedTensorMap): Model;
}

const formats = new Map<string | undefined, Format>();

/** Lets graph models be made from a format's artifacts. */
export function registerFormat(format: Format): void {
  if (formats.has(format.name)) return;
  formats.set(format.name, format);
  for (const [domain, executors] of Object.entries(format.executors)) registerExecutors(executors, domain);
}

/** The format of artifacts. Those that hold JSON are TensorFlow's, whatever they call themselves. */
export function formatOf({format, modelTopology}: ModelArtifacts): Format {
  const name = isBytes(modelTopology) ? format : 'graph-model';
  return (
    formats.get(name) ??
    fail(`no reader of the format '${name}' is loaded. Load the file with loadGraphModel.`)
  );
}

/** Fails with every op that has no executor, as a reader does before it makes weights. */
export function refuseUnsupported(ops: string[]): void {
  const unsupported = unsupportedOps({ops});
  if (unsupported.length === 0) return;
  const message =
    `these ops are not supported: ${unsupported.join(', ')}. If this bundle was made without them, pass the ` +
    'model to `tenon bundle`; otherwise add them with registerOp before loading.';
  throw Object.assign(new Error(message), {unsupportedOps: unsupported});
}

/** Makes a reader's weights, and leaves none if one of them fails. */
export function makeWeights(names: Iterable<string>, make: (name: string) => Tensor): NamedTensorMap {
  const weights = dictionary<Tensor>();
  try {
    for (const name of names) weights[name] = make(name);
  } catch (error) {
    disposeAll(Object.values(weights));
    throw error;
  }
  return weights;
}
