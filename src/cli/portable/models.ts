// Graph and layers models, behind the one interface that the commands and the playground use.
import {openGraphModel} from '../../bundler/opening.js';
import type {Tensor} from '../../core/tensor.js';
import {enableFileFormats} from '../../formats/loading.js';
import {shapeOf} from '../../formats/tensorflow/attributes.js';
import {unsupportedOps} from '../../graph/executor.js';
import {isLayersTopology} from '../../graph/graph-model.js';
import type {PortInfo} from '../../graph/graph.js';
import {describePort} from '../../graph/ports.js';
import {CompositeArrayBuffer} from '../../io/composite-array-buffer.js';
import {isBytes} from '../../io/model-files.js';
import {findLoadHandler} from '../../io/routers.js';
import type {IOHandler, LoadOptions, ModelArtifacts} from '../../io/types.js';
import type {LayersModel} from '../../layers/models/layers-model.js';
import {isKerasSource} from '../../layers/saving/keras-file.js';
import {loadLayersModel} from '../../layers/saving/load.js';

export interface OpenModel {
  /** `graph` for TensorFlow's, `layers`, `onnx` or `tflite`. */
  format: string;
  inputs: (PortInfo & {alias?: string})[];
  outputs: PortInfo[];
  /** The op of each node, or the class of each layer. */
  ops: string[];
  unsupportedOps: string[];
  parameters: number;
  /** The size of the weights as they are stored, of a whole ONNX or `.tflite` model, or of a Keras file's weights as they are loaded. */
  bytes: number;
  /** Takes a tensor for each input, in order. */
  run(inputs: Tensor[]): Promise<Tensor[]>;
}

type Description = Omit<OpenModel, 'bytes'>;

function openGraph(source: string | IOHandler, artifacts: ModelArtifacts): Description {
  const model = openGraphModel(source, artifacts);
  const isFile = isBytes(artifacts.modelTopology);
  const {inputs, outputs, context} = model.executor;
  const declared = (key: string): PortInfo['shape'] => {
    const {tensorShape} = model.modelSignature?.outputs?.[key] ?? {};
    return tensorShape?.dim && shapeOf(tensorShape);
  };
  return {
    format: isFile ? `${artifacts.format}` : 'graph',
    inputs: inputs
      .filter(({resourceId}) => resourceId == null)
      .map((port) => ({...describePort(port), alias: port.key})),
    outputs: outputs.map((port) =>
      isFile ? describePort(port) : {name: port.key, shape: declared(port.key)},
    ),
    ops: isFile ? context.ops.filter((op) => op !== 'Const' && op !== 'Placeholder') : context.ops,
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

/** Loads a model from a handler, or from the path or URL of its file or its folder. */
export async function openModel(source: string | IOHandler, options?: LoadOptions): Promise<OpenModel> {
  if (typeof source === 'string' && isKerasSource(source)) {
    const description = describeLayers(await loadLayersModel(source, options));
    return {...description, bytes: description.parameters * Float32Array.BYTES_PER_ELEMENT};
  }
  enableFileFormats();
  const artifacts = await findLoadHandler(source, options).load();
  const description = isLayersTopology(artifacts.modelTopology)
    ? describeLayers(await loadLayersModel({load: async () => artifacts}))
    : openGraph(source, artifacts);
  const {modelTopology, externalData = {}, weightData} = artifacts;
  const stored = isBytes(modelTopology)
    ? [modelTopology as ArrayBuffer, ...Object.values(externalData)]
    : weightData;
  return {...description, bytes: new CompositeArrayBuffer(stored).byteLength};
}
