// Checked by the compiler in `types.test.ts`, and never run.
import '../../src/entries/chain.js';
import {reverse, type Tensor, type Tensor2D, type Tensor3D, transpose} from '../../src/entries/core.js';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

declare const matrix: Tensor2D;
declare const plain: Tensor;
declare function isExactly<Expected>(): <Actual>(value: Actual) => Same<Actual, Expected>;

export const kept: true[] = [
  isExactly<Tensor2D>()(matrix.clone()),
  isExactly<Tensor2D>()(matrix.transpose()),
  isExactly<Tensor2D>()(matrix.reverse(0)),
  isExactly<Tensor2D>()(matrix.zerosLike()),
  isExactly<Tensor2D>()(matrix.onesLike().transpose([1, 0]).clone()),
  isExactly<Tensor2D>()(transpose(reverse(matrix))),
  isExactly<Tensor>()(plain.transpose()),
];

// @ts-expect-error A matrix stays a matrix.
export const cube: Tensor3D = matrix.transpose();
