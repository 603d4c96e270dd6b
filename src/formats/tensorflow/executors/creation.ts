import {ones, onesLike, zeros, zerosLike} from '../../../ops/filling.js';
import {oneHot} from '../../../ops/gathering.js';
import {where} from '../../../ops/logic.js';
import {broadcastTo, transpose} from '../../../ops/movement.js';
import {linspace, range} from '../../../ops/sequences.js';
import {type Executor, reading} from '../executor.js';
import {number, numbers} from '../../../graph/values.js';

export const Fill = reading([0], ([shape, value]) => broadcastTo(value.reshape([]), numbers(shape)));
export const Ones = reading([0], ([shape], {T}) => ones(numbers(shape), T));
export const Zeros = reading([0], ([shape], {T}) => zeros(numbers(shape), T));
export const OnesLike: Executor = ([x]) => onesLike(x);
export const ZerosLike: Executor = ([x]) => zerosLike(x);
export const LinSpace = reading([0, 1, 2], ([start, stop, count]) =>
  linspace(number(start), number(stop), number(count)),
);

export const Range = reading([0, 1, 2], ([start, limit, delta]) =>
  range(number(start), number(limit), number(delta), start.dtype as 'float32' | 'int32'),
);

export const OneHot = reading([1], ([indices, depth, on, off], {axis = -1}) => {
  const hot = where(oneHot(indices, number(depth)).cast('bool'), on, off);
  if (axis === -1) return hot;
  const order = [...indices.shape.keys()];
  order.splice(axis, 0, indices.rank);
  return transpose(hot, order);
});
