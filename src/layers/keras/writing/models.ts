// A model's config, as Keras 3 reads it.
import type {ConfigDict, ConfigDictValue} from '../../../core/serializable.js';
import {Tensor} from '../../../core/tensor.js';
import {blaming} from '../../engine/blame.js';
import {BuiltIn} from '../../engine/built-in.js';
import {layersOf, traceGraph} from '../../engine/graph.js';
import {InputLayer} from '../../engine/input-layer.js';
import {type Layer, type Node, nodeOf, SymbolicTensor} from '../../engine/layer.js';
import {toSnakeCase} from '../../engine/names.js';
import {kerasVersionOf} from '../../engine/sublayers.js';
import {unwrap} from '../../engine/types.js';
import type {Operation} from '../../kinds/operations/operation.js';
import {Container} from '../../models/container.js';
import type {LayerOrders} from '../folders.js';
import {type Entry, keysOf, originOf} from '../origins.js';
import {layerEntry, nameOf, pythonEntry} from './layers.js';
import {operationOf} from './operations.js';

/** One call: the arguments as Keras takes them, among which are symbolic tensors. */
interface Call {
  entry: Entry;
  args: unknown[];
  kwargs: Record<string, unknown>;
}

/** A symbolic tensor among the arguments of an operation, with the dtype that Keras gave it. */
class Typed {
  constructor(
    readonly tensor: SymbolicTensor,
    readonly dtype: string | null,
  ) {}
}

/** Copies arguments with each tensor replaced, in the order in which Keras finds them. */
function mapTensors(value: unknown, replace: (tensor: Typed) => unknown): ConfigDictValue {
  if (value instanceof SymbolicTensor) return replace(new Typed(value, value.dtype)) as ConfigDictValue;
  if (value instanceof Typed) return replace(value) as ConfigDictValue;
  if (Array.isArray(value)) return value.map((member) => mapTensors(member, replace));
  if (typeof value !== 'object' || !value) return (value ?? null) as ConfigDictValue;
  if (value instanceof Tensor) return mapTensors({values: value.arraySync(), dtype: value.dtype}, replace);
  const {values, dtype} = value as ConfigDict;
  if (values != null) return {class_name: '__numpy__', config: {value: values, dtype}};
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, mapTensors(Reflect.get(value, key), replace)]),
  );
}

/** A model's inputs or outputs in the form that they had in Keras: one, a list or a dictionary. */
export function shapedAs<T>(
  model: Layer,
  ends: 'input_layers' | 'output_layers',
  members: T[],
): T | T[] | Record<string, T> {
  const keys = keysOf(originOf(model).entry, ends);
  return keys?.length === members.length
    ? Object.fromEntries(keys.map((key, at) => [key, members[at]]))
    : unwrap(members);
}

function inputEntry(name: string, {shape, dtype}: SymbolicTensor): Entry {
  return {
    module: 'keras.layers',
    class_name: 'InputLayer',
    registered_name: null,
    config: {batch_shape: shape, dtype, name: nameOf({name})},
  };
}

/** Writes a model, and notes the order that Keras will give to the layers of each graph. */
export class ModelWriter {
  readonly orders: LayerOrders = new Map();
  /** True if Keras will have several layers in place of one. */
  hasCopies = false;
  private readonly entries = new Map<Layer, Entry[]>();

  entryOf = (layer: Layer, isInTrainable: boolean): Entry =>
    blaming(layer.name, () => {
      const trainable = layer.trainable && (isInTrainable || kerasVersionOf(layer) === 3);
      const entry =
        layer instanceof Container
          ? this.modelEntry(layer, trainable)
          : layerEntry(layer, trainable, this.entryOf);
      const all = [...(this.entries.get(layer) ?? []), entry];
      this.entries.set(layer, all);
      // Keras cannot open a model again whose layers it has marked as shared, so it gets copies, and Tenon its own mark.
      if (all.length > 1) for (const one of all) one.shared_layer = layer.id;
      this.hasCopies ||= all.length > 1 && layer.weights.length > 0;
      return entry;
    });

  private modelEntry(model: Container, trainable: boolean): Entry {
    const [className, name] = [model.getClassName(), nameOf(model)];
    if (className === 'Sequential') {
      const layers = model.layers.filter((layer) => !(layer instanceof InputLayer));
      this.orders.set(model, layers);
      const entries = [
        inputEntry(model.inputNames[0], model.inputs[0]),
        ...layers.map((layer) => this.entryOf(layer, trainable)),
      ];
      return {
        module: 'keras',
        class_name: className,
        registered_name: null,
        config: {name, trainable, layers: entries},
      };
    }
    if (!/^(Model|Functional)$/.test(className) && originOf(model).entry)
      return pythonEntry(model, trainable);
    const config = {name, trainable, ...this.graphConfig(model, trainable)};
    return {
      module: 'keras.src.models.functional',
      class_name: 'Functional',
      registered_name: 'Functional',
      config,
    };
  }

  private callOf(
    {outboundLayer: layer, inputTensors: inputs, callArgs}: Node,
    entryOf: (layer: Layer) => Entry,
  ): Call {
    if (layer instanceof InputLayer) return {entry: inputEntry(layer.name, inputs[0]), args: [], kwargs: {}};
    if (layer.getClassName() === 'Operation') {
      const [entry, operands] = blaming(layer.name, () => operationOf(layer as Operation, inputs));
      const typed = (value: unknown): unknown => {
        if (typeof value !== 'object' || !value) return value;
        const {input, dtype = null} = value as {input?: number; dtype?: string};
        if (input != null) return new Typed(inputs[input], dtype);
        return Array.isArray(value)
          ? value.map(typed)
          : Object.fromEntries(Object.entries(value).map(([key, member]) => [key, typed(member)]));
      };
      return {entry, args: operands.map(typed), kwargs: {}};
    }
    const entry = entryOf(layer);
    const kwargs = Object.fromEntries(
      Object.entries(callArgs).map(([key, value]) => [toSnakeCase(key), value as unknown]),
    );
    if ((layer as {causal?: boolean}).causal && !layer.isUserDefined) kwargs.use_causal_mask = true;
    if (layer instanceof Container) return {entry, args: [shapedAs(layer, 'input_layers', inputs)], kwargs};
    if (layer instanceof BuiltIn && 'returnState' in layer)
      return {
        entry,
        args: inputs.slice(0, 1),
        kwargs: inputs.length > 1 ? {...kwargs, initial_state: inputs.slice(1)} : kwargs,
      };
    // Attention with projections, and Python's own layers, may take their inputs one by one.
    const written = (originOf(layer).entry?.inbound_nodes as {args?: unknown[]}[] | undefined)?.[0]?.args;
    const isSpread = layer.isUserDefined
      ? written?.length === inputs.length && !Array.isArray(written?.[0])
      : 'heads' in layer;
    const isList = layer instanceof BuiltIn && 'mergeShapes' in layer;
    return {entry, args: isSpread ? inputs : [isList ? inputs : unwrap(inputs)], kwargs};
  }

  private graphConfig(model: Container, trainable: boolean): ConfigDict {
    const entries = new Map<Layer, Entry>();
    const calls = new Map<Node, Call>();
    const sourcesOf = (node: Node): SymbolicTensor[] => {
      const call =
        calls.get(node) ?? this.callOf(node, (layer) => entries.get(layer) ?? this.entryOf(layer, trainable));
      calls.set(node, call);
      entries.set(node.outboundLayer, call.entry);
      const sources: SymbolicTensor[] = [];
      mapTensors([call.args, call.kwargs], ({tensor}) => sources.push(tensor));
      return sources;
    };
    // Keras finds a layer's weights by its place in this order, which follows from the arguments as they are written here.
    const graph = traceGraph(model.inputs, model.outputs, sourcesOf);
    const layers = layersOf(graph, sourcesOf);
    this.orders.set(model, layers);

    const nodesOf = (layer: Layer): Node[] => layer.inboundNodes.filter((node) => graph.nodes.includes(node));
    const history = (tensor: SymbolicTensor): ConfigDictValue => {
      const {sourceLayer: layer, tensorIndex} = tensor;
      return [nameOf(layer), nodesOf(layer).indexOf(nodeOf(tensor)), tensorIndex];
    };
    const written = ({tensor, dtype}: Typed): ConfigDict => ({
      class_name: '__keras_tensor__',
      config: {shape: tensor.shape, dtype, keras_history: history(tensor)},
    });
    const nodeConfig = (node: Node): ConfigDictValue => {
      const {args, kwargs} = calls.get(node) as Call;
      return mapTensors({args, kwargs}, written);
    };
    return {
      layers: layers.map((layer) =>
        Object.assign(entries.get(layer) as Entry, {
          name: nameOf(layer),
          inbound_nodes: layer instanceof InputLayer ? [] : nodesOf(layer).map(nodeConfig),
        }),
      ),
      input_layers: shapedAs(model, 'input_layers', model.inputs.map(history)),
      output_layers: shapedAs(model, 'output_layers', model.outputs.map(history)),
    };
  }
}
