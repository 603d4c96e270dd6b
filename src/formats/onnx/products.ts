import type {Tensor} from '../../core/tensor.js';
import {registry} from '../../graph/executor.js';
import {type Node, qualifiedOp} from '../../graph/graph.js';
import {matMul} from '../../ops/matmul.js';
import type {Executor} from './executor.js';
import {fuseDequantized} from './quantization/fusing.js';

/** NumPy's `matmul`, in which a vector is a matrix of one row on the left, or of one column on the right. */
export function product(a: Tensor, b: Tensor): Tensor {
  if (a.rank !== 1 && b.rank !== 1) return matMul(a, b);
  const y = matMul(a.rank === 1 ? a.reshape([1, a.size]) : a, b.rank === 1 ? b.reshape([b.size, 1]) : b);
  return y.reshape([...y.shape.slice(0, -2), ...a.shape.slice(-2, -1), ...b.shape.slice(1).slice(-1)]);
}

/** Declares that a product runs on integers where both its operands are dequantized. */
export function takingIntegers(executor: Executor): Executor {
  const isDequantized = (operand?: Node): boolean =>
    operand?.op === 'DequantizeLinear' && !registry.custom.has(qualifiedOp(operand));
  const substitute = (node: Node, isFed: (input: Node) => boolean): Node =>
    [node.inputs[0], node.inputs[1]].every((operand) => isDequantized(operand) && !isFed(operand))
      ? fuseDequantized(node, executor)
      : node;
  return Object.assign(executor, {substitute});
}
