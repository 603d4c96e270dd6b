import {scoped} from '../../core/scopes.js';
import {state} from '../../core/state.js';
import type {Tensor} from '../../core/tensor.js';
import {blaming} from './blame.js';
import {BuiltIn} from './built-in.js';
import type {Graph} from './graph.js';
import {type Layer, type Node, SymbolicTensor} from './layer.js';
import {passOn} from './logits.js';
import {type Kwargs, listOf, type Mask, unwrap} from './types.js';

/** Tensors with their masks. */
export interface Flow {
  tensors: Tensor[];
  masks: Mask[];
}

/** A model inside another, which passes masks through its own graph. */
interface Nested extends Layer {
  flow(input: Flow, training: boolean | undefined): Flow;
}

export interface ExecuteOptions {
  training?: boolean;
  /** TensorFlow.js gives a layer a list of inputs, except for a single input in a nested model. */
  isNested?: boolean;
}

function callLayer(layer: Layer, input: Flow, kwargs: Kwargs, isNested?: boolean): Flow {
  const masks = kwargs.mask ? listOf<Mask>(kwargs.mask) : input.masks;
  if ('flow' in layer && layer.supportsMasking)
    return (layer as Nested).flow({...input, masks}, kwargs.training);
  if (!kwargs.mask && masks.some(Boolean))
    Object.assign(kwargs, {mask: masks[0]}, layer instanceof BuiltIn && {masks});
  const tensors = listOf(
    layer.apply(isNested ? unwrap(input.tensors) : input.tensors, kwargs) as Tensor | Tensor[],
  );
  if (!layer.supportsMasking) return {tensors, masks: []};
  return {tensors, masks: listOf(blaming(layer.name, () => layer.computeMask(input.tensors, masks)))};
}

/** Runs a graph. It frees each tensor after its last use, and leaves the inputs alone. */
export function execute(
  graph: Graph,
  inputs: SymbolicTensor[],
  fed: Flow,
  {training, isNested}: ExecuteOptions,
): Flow {
  return scoped(() => {
    const values = new Map<SymbolicTensor, Tensor>();
    const masks = new Map<SymbolicTensor, Mask>();
    const store = (
      symbols: SymbolicTensor[],
      flow: Flow,
      own: (tensor: Tensor, symbol: SymbolicTensor) => Tensor,
    ): void =>
      symbols.forEach((symbol, index) => {
        if (flow.tensors[index]) values.set(symbol, own(flow.tensors[index], symbol));
        masks.set(symbol, flow.masks[index]);
      });
    const flowOf = (symbols: SymbolicTensor[]): Flow => ({
      tensors: symbols.map((symbol) => values.get(symbol) as Tensor),
      masks: symbols.map((symbol) => masks.get(symbol)),
    });
    const resolve = (value: unknown): unknown =>
      value instanceof SymbolicTensor ? values.get(value) : Array.isArray(value) ? value.map(resolve) : value;
    const run = (node: Node): void => {
      const {outboundLayer: layer, callArgs, sources} = node;
      if (sources.length === 0) return;
      const kwargs: Kwargs = {training: training ?? false};
      for (const name in callArgs) kwargs[name] = resolve(callArgs[name]) ?? kwargs[name];
      if (state.tracer) Object.assign(state.tracer, {labels: [layer.name]});
      const firstNewId = state.nextTensorId;
      // A custom layer may return a tensor that it keeps, which must not be freed here.
      const own = (tensor: Tensor): Tensor =>
        tensor.id < firstNewId || tensor.kept ? passOn(tensor) : tensor;
      const result = callLayer(layer, flowOf(node.inputTensors), kwargs, isNested);
      result.tensors = result.tensors.map((tensor, index, all) =>
        all.indexOf(tensor) < index ? passOn(tensor) : tensor,
      );
      store(node.outputTensors, result, own);
      if ('takesMasksAway' in layer && layer.takesMasksAway)
        for (const input of node.inputTensors) masks.delete(input);
      const isMask = (tensor?: Tensor): boolean => tensor?.dtype === 'bool';
      for (const source of sources) {
        if (graph.lastReaders.get(source) === node && !isMask(values.get(source)))
          values.get(source)?.dispose();
      }
    };
    store(inputs, fed, (tensor, {dtype, inputs: made}) =>
      tensor.cast(made.length > 0 ? tensor.dtype : dtype),
    );
    graph.nodes.forEach(run);
    const result = flowOf(graph.outputs);
    return {...result, tensors: result.tensors.map(passOn)};
  });
}
