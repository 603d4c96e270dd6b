import {fail} from '../core/errors.js';
import {type Attributes, parseAttributes} from './attributes.js';
import type {IAttrValue, INodeDef} from './graph-def.js';

/** The `index` of an edge that carries no tensor and only orders two nodes. */
export const CONTROL = -1;

/** One output of a node. */
export interface Edge {
  node: Node;
  index: number;
}

export interface Node {
  name: string;
  op: string;
  inputNames: string[];
  /** The nodes that this one reads, and those that read it. */
  inputs: Node[];
  children: Node[];
  edges: Edge[];
  rawAttrs: Record<string, IAttrValue>;
  /** Parsed when the node first runs. */
  attrs?: Attributes;
}

/** Nodes by name. It has no prototype, so every name is an ordinary one. */
export type Nodes = Record<string, Node>;

export function attributesOf(node: Node): Attributes {
  return (node.attrs ??= parseAttributes(node.rawAttrs));
}

/** The edge that `node`, `node:1` or `^node` names, if there is such a node. */
export function findEdge(nodes: Nodes, name: string): Edge | undefined {
  if (nodes[name]) return {node: nodes[name], index: 0};
  const [, control, base, index = 0] = /^(\^?)(.*?)(?::(\d+))?$/s.exec(name) as string[];
  return nodes[base] && {node: nodes[base], index: control ? CONTROL : Number(index)};
}

/** Makes the nodes of a graph and joins them. */
export function parseNodes(definitions: INodeDef[], find = findEdge): Nodes {
  const nodes = Object.create(null) as Nodes;
  const list = definitions.map((definition, position) => {
    const {name, op, input, attr} = definition ?? {};
    if (typeof name !== 'string' || typeof op !== 'string' || !Array.isArray(input ?? [])) {
      fail(`the node '${name ?? position}' needs a name, an op and a list of inputs.`);
    }
    if (nodes[name]) fail(`two nodes are named '${name}'.`);
    const node: Node = {
      name,
      op,
      inputNames: input ?? [],
      inputs: [],
      children: [],
      edges: [],
      rawAttrs: attr ?? {},
    };
    return (nodes[name] = node);
  });
  for (const node of list) {
    for (const name of node.inputNames) {
      const edge =
        find(nodes, name) ?? fail(`the node '${node.name}' reads '${name}', which is not in the graph.`);
      node.edges.push(edge);
      node.inputs.push(edge.node);
      edge.node.children.push(node);
    }
  }
  return nodes;
}
