// Graph and layers models, behind the one interface that the commands and the playground use.
import type {Tensor} from '../../core/tensor.js';
import {unsupportedOps} from '../../graph/executor.js';
import {GraphModel, isLayersTopology} from '../../graph/graph-model.js';
import {shapeOf} from '../../formats/tensorflow/attributes.js';
import type {PortInfo} from '../../graph/graph.js';
import {describePort} from '../../graph/ports.js';
import {CompositeArrayBuffer} from '../../io/composite-array-buffer.js';
import {findLoadHandler} from '../../io/routers.js';
import type {IOHandler, ModelArtifacts} from '../../io/types.js';
import type {LayersModel} from '../../layers/models/layers-model.js';
import {loadLayersModel} from '../../layers/saving/load.js';

export interface OpenModel {
  format: 'graph' | 'layers';
  inputs: (PortInfo & {alias?: string})[];
  outputs: PortInfo[];
  /** The op of each node, or the class of each layer. */
  ops: string[];
  unsupportedOps: string[];
  parameters: number;
  /** The size of the weights as they are stored or, in a Keras file, as they are loaded. */
  bytes: number;
  /** Takes a tensor for each input, in order. */
  run(inputs: Tensor[]): Promise<Tensor[]>;
}

type Description = Omit<OpenModel, 'bytes'>;

function openGraph(source: string | IOHandler, artifacts: ModelArtifacts): Description {
  const model = new GraphModel(source);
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
    ops: context.ops,
    unsupportedOps: unsupportedOps(context),
    parameters: Object.values(context.weights).reduce((sum, {size}) => sum + size, 0),
    run: async (tensors) => [await model.executeAsync(tensors)].flat(),
  };
}

function describeLayers(model: LayersModel): Description {
  const ports = (tensors: LayersModel['inputs'], names: string[]): PortInfo[] =>
    tensors.map(({shape, dtype}, index) => ({
      name: names[index],
      shape: shape.map((length) => length ?? -1),
      dtype,
    }));
  return {
    format: 'layers',
    inputs: ports(model.inputs, model.inputNames),
    outputs: ports(model.outputs, model.outputNames),
    ops: model.layers.map((layer) => layer.getClassName()),
    unsupportedOps: [],
    parameters: model.countParams(),
    run: async (tensors) => [model.predict(tensors.length === 1 ? tensors[0] : tensors)].flat(),
  };
}

/** Loads a model from a handler, or from the path or URL of its `model.json`, its folder or its Keras file. */
export async function openModel(source: string | IOHandler): Promise<OpenModel> {
  if (typeof source === 'string' && /\.(keras|h5|hdf5)([?#]|$)/i.test(source)) {
    const description = describeLayers(await loadLayersModel(source));
    return {...description, bytes: description.parameters * Float32Array.BYTES_PER_ELEMENT};
  }
  const artifacts = await findLoadHandler(source).load();
  const description = isLayersTopology(artifacts.modelTopology)
    ? describeLayers(await loadLayersModel({load: async () => artifacts}))
    : openGraph(source, artifacts);
  return {...description, bytes: new CompositeArrayBuffer(artifacts.weightData).byteLength};
}
