import {Fill} from '../../core/contracts.js';
import {sameShape, sizeOf} from '../../core/shapes.js';
import {run, type Tensor} from '../../core/tensor.js';
import {Multiply} from '../../contracts/arithmetic.js';
import {parseEquation} from '../../contracts/geometry/einsum-equation.js';
import {Equal, Select} from '../../contracts/logic.js';
import {BatchMatMul} from '../../contracts/matmul.js';
import {Transpose} from '../../contracts/movement.js';
import {Sum} from '../../contracts/reduction.js';
import {Range} from '../../contracts/sequences.js';

/** A tensor with a label on each axis. */
interface Term {
  x: Tensor;
  labels: string[];
}

function sumAxes({x, labels}: Term, isSummed: (label: string, axis: number) => boolean): Term {
  const axis = [...labels.keys()].filter((at) => isSummed(labels[at], at));
  if (axis.length === 0) return {x, labels};
  return {x: run(Sum, {x}, {axis, keepDims: false}), labels: labels.filter((_, at) => !axis.includes(at))};
}

/** Zeros each element that is off the diagonal of a repeated label. An axis of length 1 is spread along it. */
function keepDiagonals(x: Tensor, labels: string[], lengths: Record<string, number>): Tensor {
  const indicesAlong = (axis: number): Tensor => {
    const stop = lengths[labels[axis]];
    return run(Range, {}, {start: 0, stop, step: 1, dtype: 'int32'}).reshape(
      labels.map((_, at) => (at === axis ? stop : 1)),
    );
  };
  return labels.reduce((t, label, axis) => {
    if (labels.indexOf(label) === axis) return t;
    const condition = run(Equal, {a: indicesAlong(axis), b: indicesAlong(labels.indexOf(label))}, {});
    return run(Select, {condition, t, e: run(Fill, {}, {shape: [], value: 0, dtype: x.dtype})}, {});
  }, x);
}

/** The term with its axes in the order of the groups, and each group as one axis. */
function arrange({x, labels}: Term, groups: string[][]): Tensor {
  const axesOf = (group: string[]): number[] =>
    group.map((label) => labels.indexOf(label)).filter((axis) => axis >= 0);
  const perm = axesOf(groups.flat());
  const moved = perm.every((axis, at) => axis === at) ? x : run(Transpose, {x}, {perm});
  const shape = groups.map((group) => sizeOf(axesOf(group).map((axis) => x.shape[axis])));
  return sameShape(shape, moved.shape) ? moved : moved.reshape(shape);
}

/** The product of two terms, summed over each shared label that is not needed later. */
function contract(left: Term, right: Term, needed: string[]): Term {
  const shared = left.labels.filter((label) => right.labels.includes(label));
  const batch = shared.filter((label) => needed.includes(label));
  const inner = shared.filter((label) => !needed.includes(label));
  const [rows, columns] = [left, right].map(({labels}) => labels.filter((label) => !shared.includes(label)));
  // A matrix that lies transposed already is read so, in place of being copied.
  const isFirst = ({labels}: Term, a: string[], b: string[]): boolean =>
    b.length > 0 && a.length > 0 && labels.indexOf(a[0]) < labels.indexOf(b[0]);
  const [transposeA, transposeB] = [isFirst(left, inner, rows), isFirst(right, columns, inner)];
  const lead = batch.map((label) => [label]);
  const a = arrange(left, transposeA ? [...lead, inner, rows] : [...lead, rows, inner]);
  const b = arrange(right, transposeB ? [...lead, columns, inner] : [...lead, inner, columns]);
  const product =
    inner.length === 0 ? run(Multiply, {a, b}, {}) : run(BatchMatMul, {a, b}, {transposeA, transposeB});
  const lengthsIn = ({x, labels}: Term, group: string[]): number[] =>
    group.map((label) => x.shape[labels.indexOf(label)]);
  const shape = [...product.shape.slice(0, -2), ...lengthsIn(left, rows), ...lengthsIn(right, columns)];
  return {x: product.reshape(shape), labels: [...batch, ...rows, ...columns]};
}

/** `Einsum` as other kernels: the inputs are multiplied from left to right, and each label is summed as early as it can be. */
export function einsum(operands: Tensor[], {equation}: {equation: string}): Tensor {
  const tensors = Object.values(operands);
  const {inputs, output, lengths} = parseEquation(
    equation,
    tensors.map(({shape}) => shape),
  );
  const terms = inputs.map((labels, index) => {
    const elsewhere = [...output, ...inputs.filter((_, other) => other !== index).flat()];
    const x = keepDiagonals(tensors[index], labels, lengths);
    return sumAxes({x, labels}, (label, axis) => labels.indexOf(label) < axis || !elsewhere.includes(label));
  });
  let result = terms[0];
  terms.slice(1).forEach((term, index) => {
    const later = terms.slice(index + 2).flatMap(({labels}) => labels);
    result = contract(result, term, [...output, ...later]);
  });
  return keepDiagonals(
    arrange(
      result,
      output.map((label, axis) => (output.indexOf(label) === axis ? [label] : [])),
    ),
    output,
    lengths,
  );
}
