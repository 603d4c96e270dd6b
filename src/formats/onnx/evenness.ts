// The ops whose executors do the same for every length, but for 0 and 1, and pass it on by sums and products alone.
import type {Growing} from '../../graph/executor.js';
import type {Node} from '../../graph/graph.js';
import {isNarrow} from './narrow-types.js';
import {outputType} from './typing.js';

const ON_ANY = /^(Shape|Identity|Cast|Unsqueeze|Squeeze|Concat|Reshape|Add|Sub|Mul|Neg|Where)$/;

/** These do not on numbers that are known while tracing, but do on the shapes of data. */
const ON_DATA = new RegExp(
  '^(Expand|Transpose|MatMul|Softmax|Div|Pow|Sqrt|Erf|Tanh|Sigmoid|Relu|(Fast|Bias)?Gelu|IsNaN|ReduceMean|' +
    '(Skip)?(Simplified)?LayerNormalization|RMSNormalization|(Dynamic|De)?[Qq]uantizeLinear)$',
);

/** These do where only their first input grows. */
const ON_FIRST = /^(Gather|Gemm|MatMulInteger|MatMulNBits)$/;

export function growsEvenly(node: Node, {isKnown, moves, values}: Growing): boolean | 'compares' {
  const isOnlyFirst = !moves.slice(1, values.length).includes(true);
  if (isKnown && isNarrow(outputType(node))) return false;
  if (node.op === 'Equal') return 'compares';
  // A step above 1 rounds.
  if (node.op === 'Slice')
    return (
      (isOnlyFirst || !isKnown) &&
      (values.length < 5 || Boolean(values[4]?.every((step) => step === 1))) &&
      values.length > 1 &&
      'compares'
    );
  // A constant index is checked against the length.
  if (node.op === 'Gather' && !isKnown) return isOnlyFirst ? 'compares' : !values[1] && !moves[0];
  return (
    ON_ANY.test(node.op) || (!isKnown && ON_DATA.test(node.op)) || (isOnlyFirst && ON_FIRST.test(node.op))
  );
}
