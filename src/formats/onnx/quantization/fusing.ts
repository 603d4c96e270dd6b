// A product of two DequantizeLinear nodes, of which the second reads a weight, is planned as that of their integers.
import type {Tensor} from '../../../core/tensor.js';
import type {Executor as AnyExecutor, PlannedNode} from '../../../graph/executor.js';
import type {Node} from '../../../graph/graph.js';
import {add} from '../../../ops/arithmetic.js';
import type {Attributes} from '../attributes.js';
import type {Executor} from '../executor.js';
import {channelsLast} from '../layouts.js';
import {inputType} from '../typing.js';
import {dequantizeLinear} from './dequantizing.js';
import {isPlainProduct, pays, scaledProduct, type Types} from './products.js';

/** Nodes that do the same have one executor, so that layers can share a program. */
const executors = new Map<string, Executor>();

function onIntegers(op: string, plain: Executor, types: Types, axes: number[]): Executor {
  return (inputs, attrs, run, node) => {
    const [a, aScale, aZero, b, bScale, bZero, bias] = inputs;
    const isTransposed = op === 'Conv' || Boolean(attrs.transB);
    const [columns, depth] = isTransposed ? b.shape : b.shape.toReversed();
    const isByColumn = bScale.size === 1 || (axes[1] + b.rank) % b.rank === (isTransposed ? 0 : 1);
    const isMatrix = op === 'Conv' ? a.rank === b.rank && b.size === columns * depth : b.rank === 2;
    if (!isMatrix || !isByColumn || aScale.size !== 1 || !pays(depth) || !isPlainProduct(attrs)) {
      const floats = [0, 1].map((at) =>
        dequantizeLinear(inputs.slice(3 * at, 3 * at + 3), {axis: axes[at]}, run),
      );
      return plain([...floats, bias], attrs, run, node);
    }
    const multiply = (rows: Tensor): Tensor => {
      const matrix = b.reshape(b.shape.slice(0, 2));
      const y = scaledProduct(run, [rows, aScale, aZero], [matrix, bScale, bZero], types, isTransposed);
      return bias ? add(y, bias) : y;
    };
    return op === 'Conv' ? channelsLast(a, multiply) : multiply(a);
  };
}

/** The node to plan in place of a MatMul, a Gemm or a Conv whose first two inputs are dequantized. */
export function fuseDequantized(node: Node, plain: Executor): PlannedNode {
  const operands = node.inputs.slice(0, 2);
  const types = operands.map((operand) => inputType(operand));
  const isPlain = (operand: Node): boolean =>
    operand.edges.length === 3 &&
    operand.edges.every(({index}) => index >= 0) &&
    inputType(operand, 1) === 'float32' &&
    Object.keys(operand.attrs).every((name) => name === 'axis');
  if (
    !operands.every(isPlain) ||
    !operands[1].inputs.every(({op}) => op === 'Const') ||
    !types.every((type) => type === 'int8' || type === 'uint8') ||
    !isPlainProduct(node.attrs)
  )
    return node;
  const axes = operands.map(({attrs}) => (attrs as Attributes).axis ?? 1);
  const key = `${node.op} ${types} ${axes}`;
  if (!executors.has(key)) executors.set(key, onIntegers(node.op, plain, types, axes));
  const edges = [...operands.flatMap((operand) => operand.edges), ...node.edges.slice(2)];
  return {...node, edges, executor: executors.get(key) as AnyExecutor<never>};
}
