// Makes a graph of nodes that are joined by the names of values, as those of ONNX and .tflite files are.
import {fail} from '../core/errors.js';
import {dictionary} from '../core/state.js';
import {ABSENT, connect, type Edge, type Graph, type Node, type Port, type PortInfo} from './graph.js';

export interface NodeDefinition extends Pick<Node, 'name' | 'domain' | 'op' | 'version' | 'attrs'> {
  /** An empty name leaves an optional input or output out. */
  inputs: string[];
  outputs: string[];
  subgraphs?: Record<string, GraphDefinition>;
}

/** Its nodes may be in any order. Those of a subgraph may read the values of the graphs around it. */
export interface GraphDefinition {
  inputs: PortInfo[];
  outputs: PortInfo[];
  /** For each constant value, the name of its weight in the model. */
  constants: Map<string, string>;
  nodes: NodeDefinition[];
}

function makeNode(name: string, op: string, attrs: object = {}): Node {
  return {name, op, attrs, inputs: [], children: [], edges: []};
}

const freeNames = new WeakMap<GraphDefinition, string[]>();

/** The values that a node's subgraphs take from outside. */
function capturedBy({subgraphs = {}}: NodeDefinition): string[] {
  return [...new Set(Object.values(subgraphs).flatMap(freeNamesOf))];
}

function freeNamesOf(graph: GraphDefinition): string[] {
  if (!freeNames.has(graph)) {
    const {inputs, outputs, constants, nodes} = graph;
    const own = new Set(['', ...inputs.map(({name}) => name), ...nodes.flatMap((node) => node.outputs)]);
    const read = [
      ...nodes.flatMap((node) => [...node.inputs, ...capturedBy(node)]),
      ...outputs.map(({name}) => name),
    ];
    freeNames.set(
      graph,
      read.filter((name) => !own.has(name) && !constants.has(name)),
    );
  }
  return freeNames.get(graph) as string[];
}

/** A graph's nodes, each after those that it reads. */
export function sortedNodes({nodes}: Pick<Graph, 'nodes'>): Node[] {
  const all = Object.values(nodes);
  const waiting = new Map(all.map((node) => [node, node.edges.filter(({index}) => index !== ABSENT).length]));
  const sorted = all.filter((node) => waiting.get(node) === 0);
  for (const {children} of sorted) {
    for (const child of children) {
      const count = (waiting.get(child) as number) - 1;
      waiting.set(child, count);
      if (count === 0) sorted.push(child);
    }
  }
  if (sorted.length === all.length) return sorted;
  // Going back from any node that is left leads into a cycle.
  const isLeft = (node: Node): boolean => Boolean(waiting.get(node));
  let node = all.find(isLeft) as Node;
  for (const seen = new Set<Node>(); !seen.has(node); node = node.inputs.find(isLeft) as Node) seen.add(node);
  return fail(`the graph has a cycle through the node '${node.name}'.`);
}

/** A graph and all its subgraphs. */
export function allGraphs(graph: Graph): Set<Graph> {
  const graphs = new Set([graph]);
  for (const {nodes} of graphs)
    for (const {subgraphs = {}} of Object.values(nodes)) Object.values(subgraphs).forEach(graphs.add, graphs);
  return graphs;
}

/** The nodes of a graph and of all its subgraphs. */
export function allNodes(graph: Graph): Node[] {
  return [...allGraphs(graph)].flatMap(({nodes}) => Object.values(nodes));
}

/**
 * Joins the nodes, and refuses cycles. Only constants that something reads get a node. A subgraph gets its own node
 * for a constant from outside, so that the compiler takes it for one, and gets other such values as its last inputs.
 */
export function linkGraph(
  definition: GraphDefinition,
  captures: string[] = [],
  outerWeight?: (name: string) => string | undefined,
): Graph {
  const values = new Map<string, Edge>();
  const sources: Node[] = [];
  const define = (name: string, edge: Edge): void => {
    if (values.has(name) || definition.constants.has(name)) fail(`the value '${name}' is made twice.`);
    values.set(name, edge);
  };
  const placeholder = (info: PortInfo): Port => {
    const node = makeNode(info.name, 'Placeholder', {shape: info.shape, dtype: info.dtype});
    sources.push(node);
    return {node, index: 0, key: info.name, info};
  };
  const inputs = definition.inputs.map(placeholder);
  for (const port of inputs) define(port.key, port);
  const calls = definition.nodes.map(({name, domain, op, version, attrs, outputs}) => {
    const node = {...makeNode(name || outputs[0] || op, op, attrs), domain, version, outputNames: outputs};
    outputs.forEach((output, index) => output && define(output, {node, index}));
    return node as Node;
  });
  for (const name of captures) {
    const port = placeholder({name});
    inputs.push(port);
    if (!values.has(name) && !definition.constants.has(name)) values.set(name, port);
  }

  const weightOf = (name: string): string | undefined =>
    definition.constants.get(name) ??
    (values.has(name) && values.get(name)?.node.op !== 'Const' ? undefined : outerWeight?.(name));
  const constants = new Map<string, Node>();
  const find = (name: string, reader: string): Edge => {
    if (!values.has(name)) {
      const weight = weightOf(name) ?? fail(`${reader} reads '${name}', which is not in the graph.`);
      if (!constants.has(weight)) constants.set(weight, makeNode(weight, 'Const'));
      values.set(name, {node: constants.get(weight) as Node, index: 0});
    }
    return values.get(name) as Edge;
  };
  const absent = {node: makeNode('', 'Absent'), index: ABSENT};
  definition.nodes.forEach((each, position) => {
    const node = calls[position];
    const captured = capturedBy(each).filter((name) => weightOf(name) === undefined);
    for (const name of [...each.inputs, ...captured])
      connect(node, name ? find(name, `the node '${node.name}'`) : absent);
    if (!each.subgraphs) return;
    node.subgraphs = dictionary();
    for (const [name, subgraph] of Object.entries(each.subgraphs))
      node.subgraphs[name] = linkGraph(subgraph, captured, weightOf);
  });
  const outputs = definition.outputs.map((info) => ({...find(info.name, 'an output'), key: info.name, info}));

  // Constants come first, since they must keep the names of their weights.
  const nodes = dictionary<Node>();
  [...constants.values(), ...sources, ...calls].forEach((node, position) => {
    while (nodes[node.name]) node.name += `#${position}`;
    nodes[node.name] = node;
  });
  sortedNodes({nodes});
  return {nodes, inputs, outputs, values, captures: captures.length};
}
