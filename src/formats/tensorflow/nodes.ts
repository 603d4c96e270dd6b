import {fail} from '../../core/errors.js';
import {connect, type Edge, findEdge, type Node, type Nodes} from '../../graph/graph.js';
import {type Attributes, parseAttributes} from './attributes.js';
import type {IAttrValue, INodeDef} from './graph-def.js';

/** A node that also has its inputs and attributes as the file holds them. */
export class TensorFlowNode implements Node<Attributes> {
  inputs: Node[] = [];
  children: Node[] = [];
  edges: Edge[] = [];
  declare private parsed?: Attributes;

  constructor(
    public name: string,
    public op: string,
    public inputNames: string[],
    public rawAttrs: Record<string, IAttrValue>,
  ) {}

  /** Parsed when first needed, which those of weights never are. */
  get attrs(): Attributes {
    return (this.parsed ??= parseAttributes(this.rawAttrs));
  }
}

/** The attributes of one of TensorFlow's nodes, with their exact types. Another format's node has none. */
export function rawAttrsOf(node: Node): Record<string, IAttrValue> {
  return (node as TensorFlowNode).rawAttrs ?? {};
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
    return (nodes[name] = new TensorFlowNode(name, op, input ?? [], attr ?? {}));
  });
  for (const node of list) {
    for (const name of node.inputNames)
      connect(
        node,
        find(nodes, name) ?? fail(`the node '${node.name}' reads '${name}', which is not in the graph.`),
      );
  }
  return nodes;
}

/**
 * Types need no reading, since the inputs carry them. Nor do the notes of TensorFlow's tools, the number of inputs,
 * and the layout that every op has unless it says otherwise.
 */
export function isHarmless(node: Node, name: string, setting: string): boolean {
  const {type, list} = rawAttrsOf(node)[name];
  return Boolean(type || list?.type?.length) || /^(_|N=|data_format=NHWC$)/.test(setting);
}
