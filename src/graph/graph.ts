// The neutral graph, into which every format is read.
import type {DataType} from '../core/dtypes.js';

/** The `index` of an edge that carries no tensor and only orders two nodes. */
export const CONTROL = -1;

/** The `index` of an edge that stands for an optional input which is left out. Its executor gets `undefined`. */
export const ABSENT = -2;

/** One output of a node. */
export interface Edge {
  node: Node;
  index: number;
}

/**
 * A call of an op. Two ops, of no domain, belong to the graph itself: `Const` is the weight of the node's name, and
 * `Placeholder` is an input, with the attributes `shape` and `dtype`.
 */
export interface Node<Attributes = object> {
  name: string;
  /** Whose op it is. TensorFlow's have none. */
  domain?: string;
  op: string;
  /** The version of the op, or of its domain, that the file asks for. */
  version?: number;
  /** Plain values. */
  attrs: Attributes;
  /** The nodes that this one reads, and those that read it. */
  inputs: Node[];
  children: Node[];
  edges: Edge[];
  /** Branches and bodies, by the names that the format gives them. */
  subgraphs?: Record<string, Graph>;
  /** The names of its outputs, where the format gives them any. One that is not wanted is empty. */
  outputNames?: string[];
}

/** Nodes by name. It has no prototype, so every name is an ordinary one. */
export type Nodes = Record<string, Node>;

/** What a model's file says of one of its inputs or outputs. A length of -1 is free. */
export interface PortInfo {
  name: string;
  shape?: number[];
  dtype?: DataType;
  /** The type that an ONNX or `.tflite` file declares, such as `int64`, for which `dtype` stands. */
  declaredType?: string;
  /** The name that the file gives each free length, such as `batch`, or else an empty one. */
  axisNames?: string[];
  /** A stored value `q` of a `.tflite` file's quantized tensor stands for `(q - zeroPoint) * scale`. */
  quantization?: {scale: number; zeroPoint: number};
}

/** An input or output of a graph, under the name by which callers know it. */
export interface Port extends Edge {
  key: string;
  info?: PortInfo;
  /** Joins an output of the initializer to the input that takes it. */
  resourceId?: number;
}

export interface Graph {
  nodes: Nodes;
  inputs: Port[];
  outputs: Port[];
  /** Values by name, where the format names them apart from nodes. */
  values?: Map<string, Edge>;
  /** The names that signatures give, for the roles `input` and `output`. */
  aliases?: Record<string, Map<string, Edge>>;
  /** How many of the last inputs are values of the graph around it. They are the last inputs of its node too. */
  captures?: number;
}

/** The edge that `node`, `node:1` or `^node` names, if there is such a node. */
export function findEdge(nodes: Nodes, name: string): Edge | undefined {
  if (nodes[name]) return {node: nodes[name], index: 0};
  const [, control, base, index = 0] = /^(\^?)(.*?)(?::(\d+))?$/s.exec(name) as string[];
  return nodes[base] && {node: nodes[base], index: control ? CONTROL : Number(index)};
}

/** Gives a node its next input. */
export function connect(node: Node, edge: Edge): void {
  node.edges.push(edge);
  node.inputs.push(edge.node);
  edge.node.children.push(node);
}

/** The name under which an op is registered and reported, such as `ai.onnx.Conv`. */
export function qualifiedOp({domain, op}: Pick<Node, 'domain' | 'op'>): string {
  return domain ? `${domain}.${op}` : op;
}
