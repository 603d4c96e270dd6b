import {fail} from '../../core/errors.js';
import type {ConfigDict, Serializable, SerializableConstructor} from '../../core/serializable.js';
import {blaming} from '../engine/blame.js';
import {deserializeLayer} from '../engine/deserialize.js';
import {input, InputLayer} from '../engine/input-layer.js';
import {Layer, type SymbolicTensor} from '../engine/layer.js';
import {numbered} from '../engine/names.js';
import {serialize} from '../engine/registry.js';
import {listOf} from '../engine/types.js';
import {layerEntries} from './graph-config.js';
import {assemble, LayersModel} from './layers-model.js';

export interface SequentialArgs {
  layers?: Layer[];
  name?: string;
}

/** The input for a model that starts with a layer. */
function inputFor(layer: Layer): SymbolicTensor {
  const [earlier] = layer.inboundNodes[0]?.inputTensors ?? [];
  if (earlier?.sourceLayer instanceof InputLayer) return earlier;
  const batchShape =
    layer.batchInputShape ??
    earlier?.shape ??
    fail("the first layer of a sequential model needs an 'inputShape' or a 'batchInputShape'.");
  return input({batchShape, dtype: layer.dtype, name: `${layer.name}_input`});
}

/** A model whose layers form a chain. */
export class Sequential extends LayersModel {
  static override className = 'Sequential';
  private readonly names = new Set<string>();

  constructor(args: SequentialArgs = {}) {
    super({inputs: [], outputs: [], name: args?.name ?? numbered('sequential_')});
    for (const layer of (Array.isArray(args) ? args : args?.layers) ?? []) this.add(layer);
  }

  static override fromConfig<T extends Serializable>(cls: SerializableConstructor<T>, config: ConfigDict): T {
    // The oldest files have the list of layers as the whole config.
    const entries = layerEntries(Array.isArray(config) ? {layers: config} : config);
    return assemble(config, (made) => {
      const model = new cls({name: config.name}) as T & Sequential;
      for (const entry of entries) model.add(made[made.push(deserializeLayer(entry)) - 1]);
      return model;
    });
  }

  /** Puts a layer at the end. The first one must know the shape of its input. */
  add(layer: Layer): void {
    if (!(layer instanceof Layer)) fail('Only layers and models can be added to a sequential model.');
    blaming(layer.name, () => {
      if (this.names.has(layer.name) && !this.layers.includes(layer))
        fail('the model has another layer of this name.');
      const [start = inputFor(layer)] = this.inputs;
      const [end = start] = this.outputs;
      const isStart = layer instanceof InputLayer && this.layers.length === 0;
      const outputs = isStart ? [start] : listOf(layer.apply(end) as SymbolicTensor | SymbolicTensor[]);
      if (outputs.length > 1)
        fail('it has several outputs, which a sequential model cannot pass on: use model().');
      this.layers.push(layer);
      this.layersAsRead = undefined;
      this.names.add(layer.name);
      this.connect([start], outputs);
    });
  }

  /** Takes the last layer off, without disposing it. */
  pop(): void {
    const layer = this.layers.pop() ?? fail(`The model '${this.name}' has no layers.`);
    this.names.delete(layer.name);
    this.layersAsRead = undefined;
    if (this.layers.length === 0) this.connect([], []);
    else this.connect(this.inputs, this.outputs[0].inputs);
  }

  override getConfig(): ConfigDict {
    const layers = this.layers.map(serialize);
    const [first] = this.layers;
    // A layer that came from the middle of another model does not know that it is first here.
    if (first && !first.batchInputShape && !(first instanceof LayersModel)) {
      Object.assign(layers[0].config, {batchInputShape: this.inputs[0].shape, dtype: this.inputs[0].dtype});
    }
    return {name: this.name, layers, ...(!this.trainable && {trainable: false})};
  }
}

/**
 * A model whose layers form a chain.
 * @example
 * const model = tf.sequential({layers: [tf.layers.dense({inputShape: [4], units: 2})]});
 * model.predict(tf.zeros([10, 4])).shape; // [10, 2]
 */
export function sequential(args?: SequentialArgs): Sequential {
  return new Sequential(args);
}
