// A graph of layers as a config, and back. A tensor is written as [layer name, call of that layer, output of that call].
import {fail} from '../../core/errors.js';
import type {ConfigDict, ConfigDictValue} from '../../core/serializable.js';
import {blaming} from '../engine/blame.js';
import {deserializeLayer} from '../engine/deserialize.js';
import {checkNamesDiffer, type Graph} from '../engine/graph.js';
import {InputLayer} from '../engine/input-layer.js';
import {type Layer, type Node, nodeOf, SymbolicTensor} from '../engine/layer.js';
import {serialize, type Serialized} from '../engine/registry.js';
import {type Kwargs, listOf, show, unwrap} from '../engine/types.js';

export type Reference = [name: string, node: number, tensor: number, kwargs?: ConfigDict];

export interface LayerEntry extends Serialized {
  name: string;
  inboundNodes: ConfigDictValue[];
}

export function isReference(value: unknown): value is Reference {
  return (
    Array.isArray(value) &&
    typeof value[0] === 'string' &&
    Number.isInteger(value[1]) &&
    Number.isInteger(value[2])
  );
}

export function graphConfig(
  {name, innerLayers: layers, trainable}: Layer,
  inputs: SymbolicTensor[],
  graph: Graph,
): ConfigDict {
  const kept = new Set(graph.nodes);
  const calls = new Map(layers.map((layer) => [layer, layer.inboundNodes.filter((node) => kept.has(node))]));
  const refer = (tensor: SymbolicTensor): [string, number, number] => {
    const {sourceLayer: layer, tensorIndex} = tensor;
    // A model's first node is its own graph.
    return [
      layer.name,
      (calls.get(layer) as Node[]).indexOf(nodeOf(tensor)) + Number('graph' in layer),
      tensorIndex,
    ];
  };
  const written = (value: unknown): unknown =>
    value instanceof SymbolicTensor ? refer(value) : Array.isArray(value) ? value.map(written) : value;
  const nodeConfig = ({inputTensors, callArgs}: Node): ConfigDictValue => {
    const kwargs = Object.fromEntries(
      Object.entries(callArgs).map(([key, value]) => [key, written(value)]),
    ) as ConfigDict;
    return inputTensors.map((tensor) => [...refer(tensor), kwargs]);
  };
  return {
    name,
    layers: layers.map((layer) => ({
      name: layer.name,
      ...serialize(layer),
      inboundNodes: layer instanceof InputLayer ? [] : (calls.get(layer) as Node[]).map(nodeConfig),
    })),
    inputLayers: inputs.map(refer),
    outputLayers: graph.outputs.map(refer),
    ...(!trainable && {trainable}),
  };
}

export function layerEntries(config: ConfigDict): LayerEntry[] {
  const entries = config?.layers;
  if (
    !Array.isArray(entries) ||
    entries.length === 0 ||
    entries.some((entry) => typeof entry !== 'object' || !entry)
  ) {
    fail("The model's config has no list of layers.");
  }
  return entries as LayerEntry[];
}

/** One call of a layer that waits for its inputs. */
interface PendingCall {
  layer: Layer;
  name: string;
  inputs: Reference[];
  kwargs: ConfigDict;
  outputs?: SymbolicTensor[];
  isWaiting?: boolean;
}

function referencesIn(value: unknown): Reference[] {
  return isReference(value) ? [value] : Array.isArray(value) ? value.flatMap(referencesIn) : [];
}

function callsOf(layer: Layer, name: string, nodes: unknown = []): PendingCall[] {
  if (layer instanceof InputLayer)
    return [{layer, name, inputs: [], kwargs: {}, outputs: listOf(layer.output)}];
  if (
    !Array.isArray(nodes) ||
    !nodes.every((node) => Array.isArray(node) && node.length > 0 && node.every(isReference))
  ) {
    blaming(name, () => fail(`its inbound nodes are not lists of tensors: ${show(nodes)}.`));
  }
  return (nodes as Reference[][]).map((inputs) => ({layer, name, inputs, kwargs: inputs[0][3] ?? {}}));
}

/** Makes the layers of a config and joins them. Each layer is added to `made` at once, so that a failure can free it. */
export function readGraph(
  config: ConfigDict,
  made: Layer[],
): {inputs: SymbolicTensor[]; outputs: SymbolicTensor[]} {
  const calls = new Map<string, PendingCall[]>();
  for (const entry of layerEntries(config)) {
    const layer = deserializeLayer(entry);
    made.push(layer);
    const name = entry.name ?? layer.name;
    calls.set(name, callsOf(layer, name, entry.inboundNodes));
  }
  checkNamesDiffer(made);
  const needsOf = ({inputs, kwargs}: PendingCall): Reference[] => [
    ...inputs,
    ...referencesIn(Object.values(kwargs)),
  ];
  const [inputs, outputs] = [config.inputLayers, config.outputLayers].map(referencesIn);
  if (inputs.length === 0 || outputs.length === 0) fail("The model's config names no inputs or no outputs.");

  // Some writers count a nested model's own graph as its first call, and some do not.
  const countFromZero = new Set(
    [...[...calls.values()].flat().flatMap(needsOf), ...outputs].flatMap(([name, node]) =>
      node === 0 ? [name] : [],
    ),
  );
  const callOf = ([name, node]: Reference, reader: string): PendingCall => {
    const own =
      calls.get(name) ?? fail(`${reader} names the layer '${name}', which the model does not have.`);
    const skipped = Number(own.length > 0 && 'graph' in own[0].layer && !countFromZero.has(name));
    return (
      own[node - skipped] ??
      fail(`${reader} names call ${node} of the layer '${name}', which has ${own.length}.`)
    );
  };
  const tensorOf = (reference: Reference, reader: string): SymbolicTensor =>
    callOf(reference, reader).outputs?.[reference[2]] ??
    fail(`${reader} names output ${reference[2]} of the layer '${reference[0]}', which has none such.`);

  const stack = [...calls.values()].flat().reverse();
  for (let call = stack.at(-1); call; call = stack.at(-1)) {
    const reader = `The layer '${call.name}'`;
    const needed = call.outputs
      ? undefined
      : needsOf(call)
          .map((need) => callOf(need, reader))
          .find(({outputs}) => !outputs);
    call.isWaiting = true;
    if (needed?.isWaiting)
      fail(`The model has a cycle: the layer '${needed.name}' depends on its own output.`);
    if (needed) {
      stack.push(needed);
      continue;
    }
    const resolve = (value: unknown): unknown =>
      isReference(value) ? tensorOf(value, reader) : Array.isArray(value) ? value.map(resolve) : value;
    const kwargs: Kwargs = Object.fromEntries(
      Object.entries(call.kwargs).map(([key, value]) => [key, resolve(value)]),
    );
    call.outputs ??= listOf(
      call.layer.apply(unwrap(resolve(call.inputs) as SymbolicTensor[]), kwargs) as SymbolicTensor,
    );
    stack.pop();
  }
  return {
    inputs: inputs.map((reference) => tensorOf(reference, 'An input of the model')),
    outputs: outputs.map((reference) => tensorOf(reference, 'An output of the model')),
  };
}

/** Numbers the entries of a layer that nested models share, so that it opens as one. */
export function markShared(model: Layer, entry: Serialized, seen = new Map<Layer, Serialized>()): Serialized {
  (entry.config.layers as Serialized[] | undefined)?.forEach((own, index) => {
    const layer = model.innerLayers[index];
    const first = seen.get(layer);
    if (first && own.className !== 'InputLayer')
      own.sharedObjectId = first.sharedObjectId ??= [...seen.keys()].indexOf(layer);
    else seen.set(layer, own);
    if (layer && 'graph' in layer) markShared(layer, own, seen);
  });
  return entry;
}
