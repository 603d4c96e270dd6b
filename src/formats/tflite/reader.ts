import {fail} from '../../core/errors.js';
import {dictionary} from '../../core/state.js';
import type {Model} from '../../graph/executor.js';
import {makeWeights, refuseUnsupported} from '../../graph/format.js';
import {type Edge, type Graph, type Node, qualifiedOp} from '../../graph/graph.js';
import {allNodes, linkGraph, sortedNodes} from '../../graph/linking.js';
import type {ModelArtifacts} from '../../io/types.js';
import {type Constant, toTensor} from './constants.js';
import {CONVERTS, Definer} from './definitions.js';
import {orderEffects} from './effects.js';
import {Names} from './names.js';
import {DOMAIN} from './operators.js';
import {type Attributes, SUBGRAPH_OPTIONS} from './options.js';
import {
  decodeModel,
  type FileModel,
  itemOf,
  SCHEMA_VERSION,
  type Signature,
  type Subgraph,
} from './schema.js';

/** Deeper subgraphs could not run, and might overflow the stack. */
const MAX_NESTING = 100;

/** A function that gives a subgraph's graph. It links each one once, however many nodes call it. */
function linkerOf(subgraphs: Subgraph[], names: Names): (subgraph: Subgraph) => Graph {
  const graphs = new Map<Subgraph, Graph>();
  const open = new Set<Subgraph>();
  const withEffects = new Set<Graph>();
  return function link(subgraph): Graph {
    if (graphs.has(subgraph)) return graphs.get(subgraph) as Graph;
    if (open.has(subgraph))
      fail(`the subgraphs form a cycle: number ${subgraphs.indexOf(subgraph)} calls itself.`);
    if (open.add(subgraph).size > MAX_NESTING) fail(`subgraphs are nested more than ${MAX_NESTING} deep.`);
    const {definition} = new Definer(subgraph, names);
    for (const node of definition.nodes) node.name = node.outputs[0] || names.fresh(node.op || 'node');
    const graph = linkGraph(definition);
    const nodes = definition.nodes.map(({name}) => graph.nodes[name]);
    for (const node of nodes) {
      const attrs = node.attrs as Partial<Attributes>;
      for (const name of SUBGRAPH_OPTIONS.filter((each) => each in attrs)) {
        (node.subgraphs ??= {})[name] = link(itemOf(subgraphs, attrs[name] as number, 'subgraph'));
        delete attrs[name];
      }
    }
    if (orderEffects(graph, nodes, withEffects, (name) => names.fresh(name))) {
      withEffects.add(graph);
      // An order that goes against the values' own is a cycle.
      sortedNodes(graph);
    }
    open.delete(subgraph);
    graphs.set(subgraph, graph);
    return graph;
  };
}

/** One graph of the first subgraph and those of all signatures, with the first one's inputs and outputs. */
function joinSignatures({subgraphs, signatures}: FileModel, names: Names): Graph {
  const link = linkerOf(subgraphs, names);
  const main = link(subgraphs[0]);
  const nodes = dictionary<Node>();
  const values = new Map<string, Edge>();
  for (const graph of new Set([main, ...signatures.map(({subgraph}) => link(subgraph))])) {
    Object.assign(nodes, graph.nodes);
    graph.values?.forEach((edge, name) => values.set(name, edge));
  }
  const aliasesOf = (side: 'inputs' | 'outputs'): Map<string, Edge> => {
    const aliases = new Map<string, Edge>();
    for (const {key, subgraph, [side]: ports} of signatures) {
      const known = new Map(link(subgraph)[side].map((port) => [port.key, port]));
      for (const [name, tensor] of ports) {
        const port =
          known.get(names.of(tensor)) ??
          fail(`'${name}' of the signature '${key}' is none of its graph's ${side}.`);
        aliases.set(`${key}/${name}`, port);
        if (subgraph === subgraphs[0]) aliases.set(name, port);
      }
    }
    return aliases;
  };
  return {...main, nodes, values, aliases: {input: aliasesOf('inputs'), output: aliasesOf('outputs')}};
}

function metadataOf({description, metadata, signatures}: FileModel, names: Names): Record<string, unknown> {
  const named = (ports: Signature['inputs']): object =>
    Object.fromEntries(ports.map(([name, tensor]) => [name, names.of(tensor)]));
  return {
    ...Object.fromEntries(metadata),
    description,
    signatures: Object.fromEntries(
      signatures.map(({key, inputs, outputs}) => [key, {inputs: named(inputs), outputs: named(outputs)}]),
    ),
  };
}

/** Reads a .tflite file. */
export function readTflite({modelTopology}: ModelArtifacts): Model {
  const bytes = new Uint8Array(modelTopology as ArrayBuffer);
  const file = decodeModel(bytes);
  const operators = file.subgraphs.flatMap((subgraph) => subgraph.operators);
  refuseUnsupported(
    operators.filter(({op}) => !CONVERTS.test(op)).map(({op}) => qualifiedOp({domain: DOMAIN, op})),
  );
  const names = new Names(bytes.length);
  // Inputs and outputs have the first claim on their names.
  for (const {inputs, outputs} of file.subgraphs)
    for (const tensor of [...inputs, ...outputs]) names.of(tensor);
  const graph = joinSignatures(file, names);
  const nodes = allNodes(graph);
  const weights = makeWeights(names.weights.keys(), (name) => toTensor(names.weights.get(name) as Constant));
  return {
    graphs: [graph],
    weights,
    ops: nodes.map(qualifiedOp),
    version: `${SCHEMA_VERSION}`,
    metadata: metadataOf(file, names),
  };
}
