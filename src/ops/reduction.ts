import * as contracts from '../contracts/reduction.js';
import type {Contract} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import {asDataType, toTensor} from '../core/conversion.js';
import {type DataType, upcastType} from '../core/dtypes.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';

/** @inline */
type Reduction = <T extends Tensor>(
  x: Tensor | TensorLike,
  axis?: number | number[] | null,
  keepDims?: boolean,
) => T;
/** @inline */
type ArgReduction = <T extends Tensor>(x: Tensor | TensorLike, axis?: number) => T;

/** The argument as a tensor of `least` or a wider dtype. Strings are left for the contract to refuse. */
function widened(x: Tensor | TensorLike, least: DataType): Tensor {
  const input = toTensor(x, 'x');
  return input.dtype === 'string' ? input : asDataType(input, upcastType(input.dtype, least));
}

function reduction(
  name: string,
  contract: Contract<UnaryInputs, contracts.ReductionAttributes>,
  least: DataType,
): Reduction {
  return op<Reduction>(name, (x, axis, keepDims = false) =>
    run(contract, {x: widened(x, least)}, {axis, keepDims}),
  );
}

function logicalReduction(
  name: string,
  contract: Contract<UnaryInputs, contracts.ReductionAttributes>,
): Reduction {
  return op<Reduction>(name, (x, axis, keepDims = false) =>
    run(contract, {x: toTensor(x, 'x', 'bool')}, {axis, keepDims}),
  );
}

function argReduction(name: string, contract: Contract<UnaryInputs, {axis: number}>): ArgReduction {
  return op<ArgReduction>(name, (x, axis) => run(contract, {x: widened(x, 'int32')}, {axis: axis ?? 0}));
}

/**
 * The sum over some axes, by default all. `keepDims` leaves them with a length of 1. Booleans sum to int32.
 * @example
 * tf.sum([[1, 2], [3, 4]], 1).arraySync(); // [3, 7]
 */
export const sum = reduction('sum', contracts.Sum, 'int32');

/**
 * The mean over some axes, by default all, as floats.
 * @example
 * tf.mean([[1, 2], [3, 4]], 0, true).arraySync(); // [[2, 3]]
 */
export const mean = reduction('mean', contracts.Mean, 'float32');

/** The product over some axes, by default all. */
export const prod = reduction('prod', contracts.Prod, 'int32');

/** The least element over some axes, by default all. It is NaN if any is. */
export const min = reduction('min', contracts.Min, 'bool');

/** The greatest element over some axes, by default all. It is NaN if any is. */
export const max = op<Reduction>('max', (x, axis, keepDims = false) =>
  run(contracts.Max, {x: toTensor(x, 'x')}, {reductionIndices: axis, keepDims}),
);

/** Whether every element is true, over some axes, by default all. */
export const all = logicalReduction('all', contracts.All);

/** Whether some element is true, over some axes, by default all. */
export const any = logicalReduction('any', contracts.Any);

/** The index of the first least element along an axis, by default the first. */
export const argMin = argReduction('argMin', contracts.ArgMin);

/**
 * The index of the first greatest element along an axis, by default the first.
 * @example
 * tf.argMax([[1, 9], [8, 2]], 1).arraySync(); // [1, 0]
 */
export const argMax = argReduction('argMax', contracts.ArgMax);
