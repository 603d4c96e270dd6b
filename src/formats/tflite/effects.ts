// A plan runs only what its outputs need, in any order. Nodes that read or write state keep the order of the file.
import {connect, type Graph, type Node} from '../../graph/graph.js';
import {after} from '../../graph/plan.js';
import {DOMAIN} from './operators.js';
import type {Attributes} from './options.js';

const HAS_EFFECT = /^(\w+_VARIABLE|CALL_ONCE|HASHTABLE_\w+)$/;

/** The number of the one variable that a node uses, if that is known before it runs. */
function variableOf({op, inputs: [source]}: Node): number | undefined {
  return op.endsWith('_VARIABLE') && source?.op === 'VAR_HANDLE'
    ? (source.attrs as Attributes).handle
    : undefined;
}

/** Has each output come through a node that waits for others. */
function finishAfter(graph: Graph, last: Node[], fresh: (name: string) => string): void {
  const add = (name: string, op: string): Node =>
    (graph.nodes[name] = {name, domain: DOMAIN, op, attrs: {}, inputs: [], children: [], edges: []});
  const end = add(fresh('effects'), 'IDENTITY');
  for (const node of last) connect(end, after(node));
  // A subgraph that only initializes has no output to wait in.
  if (graph.outputs.length === 0) return void graph.outputs.push({...after(end), key: end.name});
  graph.outputs = graph.outputs.map((port) => {
    const node = add(fresh(`${port.key}/result`), 'IDENTITY');
    connect(node, {node: port.node, index: port.index});
    connect(node, after(end));
    graph.values?.set(port.key, {node, index: 0});
    return {...port, node, index: 0};
  });
}

/** Orders a graph's effects, and says whether it has any. `withEffects` holds those of its subgraphs that have. */
export function orderEffects(
  graph: Graph,
  nodes: Node[],
  withEffects: Set<Graph>,
  fresh: (name: string) => string,
): boolean {
  // Nodes of different variables need no order, which lets all reads come before one compiled stretch.
  const latest = new Map<number | undefined, Node>();
  for (const node of nodes) {
    if (
      !HAS_EFFECT.test(node.op) &&
      !Object.values(node.subgraphs ?? {}).some((each) => withEffects.has(each))
    )
      continue;
    const variable = variableOf(node);
    const earlier =
      variable === undefined ? [...latest.values()] : [latest.get(variable) ?? latest.get(undefined)];
    for (const each of earlier) if (each) connect(node, after(each));
    if (variable === undefined) latest.clear();
    latest.set(variable, node);
  }
  if (latest.size > 0) finishAfter(graph, [...latest.values()], fresh);
  return latest.size > 0;
}
