// Graph and layers models, behind the one interface that the commands use.
import {sizeOf} from '../core/shapes.js';
import type {Tensor} from '../core/tensor.js';
import {unsupportedOps} from '../graph/executor.js';
import {GraphModel} from '../graph/graph-model.js';
import {shapeOf} from '../graph/attributes.js';
import {describePort, type PortInfo} from '../graph/signature.js';
import {CompositeArrayBuffer} from '../io/composite-array-buffer.js';
import {findLoadHandler} from '../io/routers.js';
import type {ModelArtifacts} from '../io/types.js';

export interface OpenModel {
  format: 'graph' | 'layers';
  inputs: (PortInfo & {alias?: string})[];
  outputs: PortInfo[];
  /** The op of each node, or the class of each layer. */
  ops: string[];
  unsupportedOps: string[];
  parameters: number;
  /** The size of the weights as they are stored. */
  bytes: number;
  /** Takes a tensor for each input, in order. */
  run(inputs: Tensor[]): Promise<Tensor[]>;
}

type Description = Omit<OpenModel, 'parameters' | 'bytes'>;

function openGraph(location: string, artifacts: ModelArtifacts): Description {
  const model = new GraphModel(location);
  model.loadSync(artifacts);
  const {inputs, outputs, context} = model.executor;
  const declared = (key: string): PortInfo['shape'] => {
    const {tensorShape} = model.modelSignature?.outputs?.[key] ?? {};
    return tensorShape?.dim && shapeOf(tensorShape);
  };
  return {
    format: 'graph',
    inputs: inputs
      .filter(({resourceId}) => resourceId == null)
      .map((port) => ({...describePort(port), alias: port.key})),
    outputs: outputs.map(({key}) => ({name: key, shape: declared(key)})),
    ops: context.graphs.flatMap(({node = [], library}) =>
      [node, ...(library?.function ?? []).map(({nodeDef = []}) => nodeDef)].flat().map(({op}) => `${op}`),
    ),
    unsupportedOps: unsupportedOps(context),
    run: async (tensors) => [await model.executeAsync(tensors)].flat(),
  };
}

/** Loads a model from its `model.json`, its folder or its URL. */
export async function openModel(location: string): Promise<OpenModel> {
  const artifacts = await findLoadHandler(location).load();
  return {
    ...openGraph(location, artifacts),
    parameters: (artifacts.weightSpecs ?? []).reduce((sum, {shape}) => sum + sizeOf(shape), 0),
    bytes: new CompositeArrayBuffer(artifacts.weightData).byteLength,
  };
}
