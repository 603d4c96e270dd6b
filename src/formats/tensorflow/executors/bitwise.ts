// Each is exact in int32's arithmetic, which wraps.
import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {add, bitwiseAnd, maximum, minimum, mul, pow, sub} from '../../../ops/arithmetic.js';
import {scalar, tensor1d} from '../../../ops/creation.js';
import {notEqual} from '../../../ops/logic.js';
import {sum} from '../../../ops/reduction.js';
import {expandDims} from '../../../ops/shaping.js';
import type {Node} from '../../../graph/graph.js';
import {shiftRight} from '../../division.js';
import type {Executor} from '../executor.js';
import {typeName, wrapping} from '../narrow-types.js';
import {rawAttrsOf} from '../nodes.js';

const int = (value: number): Tensor => scalar(value, 'int32');

/** The bits of a node's type, for an op whose result would depend on those that int32 lacks. */
function bitsOf(node: Node): number {
  const type = typeName(rawAttrsOf(node).T);
  if (/^(UINT32|U?INT64)$/.test(type))
    fail(`its type ${type} is held in int32, which lacks some of its bits.`);
  return Number(/\d+/.exec(type) ?? 32);
}

/** As in TensorFlow, a shift is by 0 at least, and by less than the type's bits. */
function clampedShift(shift: Tensor, bits: number): Tensor {
  return minimum(maximum(shift, int(0)), int(bits - 1));
}

export const BitwiseAnd: Executor = ([a, b]) => bitwiseAnd(a, b);
export const BitwiseOr: Executor = ([a, b]) => sub(add(a, b), bitwiseAnd(a, b));
export const BitwiseXor: Executor = ([a, b]) => sub(add(a, b), mul(bitwiseAnd(a, b), int(2)));

export const Invert = wrapping(([x], _attrs, _run, node) => {
  if (typeName(rawAttrsOf(node).T) !== 'INT64') bitsOf(node);
  return sub(int(-1), x);
});

export const LeftShift = wrapping(([x, shift], _attrs, _run, node) =>
  mul(x, pow(int(2), clampedShift(shift, bitsOf(node)))),
);

export const RightShift: Executor = ([x, shift], _attrs, _run, node) => {
  const type = typeName(rawAttrsOf(node).T);
  return shiftRight(x, clampedShift(shift, /32|64/.test(type) ? 32 : bitsOf(node)));
};

export const PopulationCount: Executor = ([x], _attrs, _run, node) => {
  const masks = tensor1d(
    Int32Array.from({length: bitsOf(node)}, (_, bit) => 1 << bit),
    'int32',
  );
  return sum(notEqual(bitwiseAnd(expandDims(x, -1), masks), int(0)), -1);
};
