import type {Rank, TensorLike} from '../core/types.js';

declare module '../core/tensor.js' {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars
  interface Tensor<R extends Rank = Rank> {
    add<T extends Tensor>(b: Tensor | TensorLike): T;
    onesLike<T extends Tensor>(this: T): T;
    reverse<T extends Tensor>(this: T, axis?: number | number[]): T;
    transpose<T extends Tensor>(this: T, perm?: number[]): T;
    zerosLike<T extends Tensor>(this: T): T;
  }
}
