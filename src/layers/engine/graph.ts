import {fail} from '../../core/errors.js';
import {type Layer, type Node, nodeOf, type SymbolicTensor} from './layer.js';

/** The calls that lead to some symbolic tensors. */
export interface Graph {
  outputs: SymbolicTensor[];
  /** Each comes after those whose outputs it reads. */
  nodes: Node[];
  /** The last node to read each tensor. */
  lastReaders: Map<SymbolicTensor, Node>;
  /** The layers in the order in which a walk back from the outputs first meets them. */
  met: Set<Layer>;
}

/** A graph cut in two. The outputs of the first are the inputs of the second, and only that is compiled. */
export type Stages = [early: Graph, late: Graph];

type SourcesOf = (node: Node) => SymbolicTensor[];

const ownSources: SourcesOf = (node) => node.sources;

export function traceGraph(
  inputs: SymbolicTensor[],
  outputs: SymbolicTensor[],
  sourcesOf = ownSources,
): Graph {
  const nodes = new Set<Node>();
  const met = new Set<Layer>();
  const stack: {node?: Node; pending: SymbolicTensor[]}[] = [{pending: [...outputs].reverse()}];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const tensor = top.pending.pop();
    if (!tensor) {
      stack.pop();
      if (top.node) nodes.add(top.node);
      continue;
    }
    const node = nodeOf(tensor);
    if (nodes.has(node)) continue;
    const pending = sourcesOf(node).reverse();
    if (pending.length === 0 && !inputs.includes(tensor)) {
      fail(`The graph is disconnected: its outputs need '${tensor.name}', which is not among its inputs.`);
    }
    met.add(node.outboundLayer);
    stack.push({node, pending});
  }
  for (const input of inputs) {
    met.add(input.sourceLayer);
    nodes.add(nodeOf(input));
  }
  const lastReaders = new Map(
    [...nodes].flatMap((node) => node.sources.map((source) => [source, node] as const)),
  );
  for (const output of outputs) lastReaders.delete(output);
  return {outputs, nodes: [...nodes], lastReaders, met};
}

/** How many calls lie between each node or layer and the outputs, at most. */
export function depthsOf({nodes}: Graph, sourcesOf = ownSources): Map<Node | Layer, number> {
  const depths = new Map<Node | Layer, number>();
  for (const node of [...nodes].reverse()) {
    const depth = Math.max(depths.get(node) ?? 0, depths.get(node.outboundLayer) ?? 0);
    depths.set(node, depth).set(node.outboundLayer, depth);
    for (const source of sourcesOf(node).map(nodeOf))
      depths.set(source, Math.max(depth + 1, depths.get(source) ?? 0));
  }
  return depths;
}

/** The layers in Keras's order, the deepest first, which fixes the order of a model's weights. */
export function layersOf(graph: Graph, sourcesOf = ownSources): Layer[] {
  const depths = depthsOf(graph, sourcesOf);
  return [...graph.met].sort((a, b) => (depths.get(b) as number) - (depths.get(a) as number));
}

export function checkNamesDiffer(layers: Layer[]): void {
  const names = new Set<string>();
  for (const {name} of layers) {
    if (names.has(name)) fail(`Two layers of a model are named '${name}'.`);
    names.add(name);
  }
}
