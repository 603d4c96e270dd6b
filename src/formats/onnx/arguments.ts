// What many of ONNX's ops do with their inputs and attributes.
import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import type {Graph, Node} from '../../graph/graph.js';
import {numbers} from '../../graph/values.js';

/** A list that newer opsets give as an input, and older ones as an attribute. */
export function listOf(input: Tensor | undefined, attribute?: number[]): number[] | undefined {
  return input ? numbers(input) : attribute;
}

/** What an attribute's text stands for. */
export function choose<T>(name: string, text: string, choices: Record<string, T>): T {
  return Object.hasOwn(choices, text)
    ? choices[text]
    : fail(`its attribute ${name}=${text} is not one of ${Object.keys(choices).join(', ')}.`);
}

export function subgraphOf(node: Node, name: string): Graph {
  return node.subgraphs?.[name] ?? fail(`the node '${node.name}' lacks its subgraph '${name}'.`);
}

/** Says whether a node names an output. */
export function wants({outputNames}: Node, index: number): boolean {
  return Boolean(outputNames?.[index]);
}

/** The axes of a tensor, from one on. */
export function axesOf({shape}: Tensor, first = 0): number[] {
  return [...shape.keys()].slice(first);
}

/** A vector in the shape in which it broadcasts along one axis of `x`. */
export function along(vector: Tensor, axis: number, x: {rank: number}): Tensor {
  return vector.reshape([vector.size, ...new Array<number>(x.rank - axis - 1).fill(1)]);
}

/** Fails if any of a node's last inputs, which its executor does not use, is given. `names` are the first ones'. */
export function refuseInputs(unused: (Tensor | undefined)[], ...names: string[]): void {
  const place = unused.findIndex(Boolean);
  if (place >= 0) fail(`its ${names[place] ? `input ${names[place]}` : 'last input'} is not supported.`);
}
