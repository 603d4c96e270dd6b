import {toTensor} from '../../core/conversion.js';
import {fail} from '../../core/errors.js';
import {op} from '../../core/operation.js';
import {showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {TensorLike} from '../../core/types.js';

/** The variant of an op, such as `slice2d`, that refuses a first argument of any other rank. */
export function ofRank<T extends Tensor, Rest extends unknown[]>(
  name: string,
  rank: number,
  general: (x: T, ...rest: Rest) => T,
): (x: T | TensorLike, ...rest: Rest) => T {
  return op(name, (x: T | TensorLike, ...rest: Rest): T => {
    const input = toTensor(x, 'x');
    if (input.rank !== rank)
      fail(`the input must have rank ${rank}, but its shape is ${showShape(input.shape)}.`);
    return general(input, ...rest);
  });
}
