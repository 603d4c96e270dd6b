import type {Contract, NoAttributes} from '../../core/contract.js';
import type {BinaryInputs, UnaryInputs} from '../../core/contracts.js';
import {toMatchingTensors, toTensor} from '../../core/conversion.js';
import type {DataType} from '../../core/dtypes.js';
import {op} from '../../core/operation.js';
import {run, type Tensor} from '../../core/tensor.js';
import type {TensorLike} from '../../core/types.js';

/** @inline */
export type UnaryOp = <T extends Tensor>(x: T | TensorLike) => T;
/** @inline */
export type BinaryOp = <T extends Tensor>(a: Tensor | TensorLike, b: Tensor | TensorLike) => T;

/** The op of a kernel of one input, which must be of `dtype` if that is given. */
export function unaryOp(
  name: string,
  contract: Contract<UnaryInputs, NoAttributes>,
  dtype?: DataType,
): UnaryOp {
  return op<UnaryOp>(name, (x) => run(contract, {x: toTensor(x, 'x', dtype)}, {}));
}

/** The op of a kernel of two inputs, which are brought to one dtype. */
export function binaryOp(name: string, contract: Contract<BinaryInputs, NoAttributes>): BinaryOp {
  return op<BinaryOp>(name, (a, b) => run(contract, toMatchingTensors(a, b), {}));
}
