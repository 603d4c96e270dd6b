// Works out the ONNX type of each value, since a tensor's dtype does not tell uint8 from int64, or float16 from float32.
import {findExecutor} from '../../graph/executor.js';
import {type Edge, type Graph, type Node, qualifiedOp} from '../../graph/graph.js';
import {sortedNodes} from '../../graph/linking.js';
import type {Attributes} from './attributes.js';
import {dtypeOf, type ElementType, elementType} from './element-types.js';

/** That of a sequence or an optional is the type of its tensors. */
type Type = ElementType | undefined;

/** The type of all of a node's outputs, or of each. A rule is given the types of the inputs. */
export type TypeRule = Type | Type[] | ((inputs: Type[], attrs: Attributes, node: Node) => Type | Type[]);

const types = new WeakMap<Node, Type | Type[]>();

/** The type of the value on an edge. */
export function typeOn({node, index}: Edge): Type {
  const known = types.get(node);
  return Array.isArray(known) ? known[index] : known;
}

/** The type of one of a node's inputs, unless it is left out. */
export function inputType({edges}: Node, position = 0): Type {
  return edges[position] && typeOn(edges[position]);
}

/** The types of some of a node's inputs. */
export function inputTypes(node: Node, ...positions: number[]): Type[] {
  return positions.map((position) => inputType(node, position));
}

/** The type of one of a node's outputs. */
export function outputType(node: Node, index = 0): Type {
  return typeOn({node, index});
}

/** The rule of an op whose attribute `dtype` gives its type, if its input is not to. */
export const typeInAttribute: TypeRule = ([given], {dtype}) =>
  dtype ? elementType(dtype) : (given ?? 'float32');

/** Notes the types of a graph's values. `outer` has those of the inputs of the node that it belongs to. */
export function inferTypes(graph: Graph, typeOfWeight: (name: string) => Type, outer: Type[] = []): void {
  // A subgraph's last inputs are its node's last ones, and need not declare their types.
  graph.inputs.forEach(({node, info}, position) =>
    types.set(node, (info?.declaredType as Type) ?? outer.at(position - graph.inputs.length)),
  );
  for (const node of sortedNodes(graph)) {
    if (!node.domain) {
      if (node.op === 'Const') types.set(node, typeOfWeight(node.name));
      continue;
    }
    const inputs = node.edges.map(typeOn);
    for (const subgraph of Object.values(node.subgraphs ?? {})) inferTypes(subgraph, typeOfWeight, inputs);
    const {types: rule = inputs[0]} = findExecutor(qualifiedOp(node)) as {types?: TypeRule};
    const found = typeof rule === 'function' ? rule(inputs, node.attrs as Attributes, node) : rule;
    // This refuses a type that no dtype stands for.
    for (const type of [found].flat()) if (type) dtypeOf(type);
    types.set(node, found);
  }
}
