import type {DataType} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {showShape} from '../core/shapes.js';
import {isAnyTensor, type Tensor} from '../core/tensor.js';
import type {SignatureEntry} from './graph-def.js';
import {attributesOf, type Edge, findEdge, type Node, type Nodes} from './graph.js';

/** An input or output of a model, under the name by which callers know it. */
export interface Port extends Edge {
  key: string;
  resourceId?: number;
}

/** What a model's file says of one of its inputs or outputs. A length of -1 is free. */
export interface PortInfo {
  name: string;
  shape?: number[];
  dtype?: DataType;
}

/**
 * The entries of a signature or, where it has none, the nodes that pass a test. A converter prunes an input that
 * nothing reads from the graph but not from the signature, so entries without a node are left out.
 */
export function portsOf(
  nodes: Nodes,
  entries: Record<string, SignatureEntry> | undefined,
  test: (node: Node) => boolean,
): Port[] {
  const ports = Object.entries(entries ?? {}).flatMap(([key, {name, resourceId}]) => {
    const edge = findEdge(nodes, name);
    return edge ? [{...edge, key, resourceId}] : [];
  });
  if (ports.length > 0) return ports;
  return Object.values(nodes)
    .filter(test)
    .map((node) => ({node, index: 0, key: node.name}));
}

export function describePort({node}: Edge): PortInfo {
  if (!node.op.startsWith('Placeholder')) return {name: node.name, shape: undefined, dtype: undefined};
  const {shape, dtype} = attributesOf(node);
  return {name: node.name, shape: shape?.slice(), dtype};
}

/** The port or the node that a caller means by a name. */
export function resolveName(nodes: Nodes, ports: Port[], name: string, role: string): Edge {
  return (
    ports.find(({key}) => key === name) ??
    findEdge(nodes, name) ??
    fail(
      `the model has no ${role} or node '${name}'. Its ${role}s are: ${ports.map(({key}) => key).join(', ')}.`,
    )
  );
}

/** Refuses a tensor that an input cannot take. */
export function checkInput(edge: Edge, tensor: Tensor): void {
  const {name, shape, dtype} = describePort(edge);
  if (!isAnyTensor(tensor) || tensor.isDisposed) {
    fail(`the input '${name}' must be a tensor that is not disposed.`);
  }
  if (
    shape &&
    (shape.length !== tensor.rank ||
      shape.some((length, axis) => length >= 0 && length !== tensor.shape[axis]))
  ) {
    fail(`the input '${name}' must have the shape ${showShape(shape)}, but has ${showShape(tensor.shape)}.`);
  }
  if (dtype && dtype !== tensor.dtype) fail(`the input '${name}' must be ${dtype}, but is ${tensor.dtype}.`);
}
