// Filters are stored as `[outputs, inputs, ...taps]`, and kernels take `[...taps, inputs, outputs]`. A constant one is
// laid out as it is read, so that eager runs share one packed copy of it.
import {sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {findExecutor} from '../../graph/executor.js';
import {type Graph, type Node, qualifiedOp} from '../../graph/graph.js';
import {allGraphs} from '../../graph/linking.js';
import {transpose} from '../../ops/movement.js';
import {axesOf} from './arguments.js';
import type {Executor} from './executor.js';
import type {StoredTensor} from './tensors.js';

/** So many outputs are moved together, to stay in the cache. */
const BLOCK = 16;

const laidOut = new WeakSet<Node>();

/** Declares that an executor takes its second input through `filterOf`. */
export function filtering(executor: Executor): Executor {
  return Object.assign(executor, {hasFilter: true});
}

/** A stored filter in the layout of the kernels. */
export function toKernelLayout(filter: Tensor): Tensor {
  return transpose(filter, [...axesOf(filter, 2), 1, 0]);
}

export function isLaidOut(constant: Node): boolean {
  return laidOut.has(constant);
}

/** A node's second input in the layout of the kernels. */
export function filterOf(node: Node, filter: Tensor): Tensor {
  return isLaidOut(node.inputs[1]) ? filter : toKernelLayout(filter);
}

function transposed({type, shape: [outputs, inputs, ...spatial], values}: StoredTensor): StoredTensor {
  const taps = sizeOf(spatial);
  const move = (): Float32Array => {
    const from = values() as Float32Array;
    const to = new Float32Array(from.length);
    for (let first = 0; first < outputs && to.length > 0; first += BLOCK) {
      const end = Math.min(first + BLOCK, outputs);
      for (let input = 0; input < inputs; input++) {
        for (let tap = 0; tap < taps; tap++) {
          const [row, column] = [(tap * inputs + input) * outputs, input * taps + tap];
          for (let output = first; output < end; output++)
            to[row + output] = from[output * inputs * taps + column];
        }
      }
    }
    return to;
  };
  return {type, shape: [...spatial, inputs, outputs], values: move};
}

/** Lays out each constant that is only ever a filter. It takes another name, so that nobody feeds or reads it amiss. */
export function layOutFilters(model: Graph, weights: Map<string, StoredTensor>): void {
  const isFilterOf = (constant: Node, child: Node): boolean =>
    'hasFilter' in (findExecutor(qualifiedOp(child)) as object) &&
    child.inputs.every((input, position) => (input === constant) === (position === 1));
  const names = new Map<string, string>();
  for (const {nodes, outputs, values} of allGraphs(model)) {
    const results = new Set(outputs.map(({node}) => node));
    for (const node of Object.values(nodes)) {
      const stored = !node.domain && node.op === 'Const' && weights.get(node.name);
      if (!stored || !stored.type.includes('float') || stored.shape.length < 3) continue;
      if (results.has(node) || !node.children.every((child) => isFilterOf(node, child))) continue;
      const name = names.get(node.name) ?? `${node.name} (transposed)`;
      if (nodes[name] || (weights.has(name) && !names.has(node.name))) continue;
      names.set(node.name, name);
      weights.set(name, transposed(stored));
      values?.delete(node.name);
      delete nodes[node.name];
      laidOut.add((nodes[(node.name = name)] = node));
    }
  }
}
