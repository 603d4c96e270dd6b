import {ones, onesLike, zeros, zerosLike} from '../../ops/filling.js';
import {oneHot} from '../../ops/gathering.js';
import {where} from '../../ops/logic.js';
import {broadcastTo, transpose} from '../../ops/movement.js';
import {linspace, range} from '../../ops/sequences.js';
import type {Executor} from '../executor.js';
import {number, numbers} from '../values.js';

export const Fill: Executor = ([shape, value]) => broadcastTo(value.reshape([]), numbers(shape));
export const Ones: Executor = ([shape], {T}) => ones(numbers(shape), T);
export const Zeros: Executor = ([shape], {T}) => zeros(numbers(shape), T);
export const OnesLike: Executor = ([x]) => onesLike(x);
export const ZerosLike: Executor = ([x]) => zerosLike(x);
export const LinSpace: Executor = ([start, stop, count]) =>
  linspace(number(start), number(stop), number(count));

export const Range: Executor = ([start, limit, delta]) =>
  range(number(start), number(limit), number(delta), start.dtype as 'float32' | 'int32');

export const OneHot: Executor = ([indices, depth, on, off], {axis = -1}) => {
  const hot = where(oneHot(indices, number(depth)).cast('bool'), on, off);
  if (axis === -1) return hot;
  const order = [...indices.shape.keys()];
  order.splice(axis, 0, indices.rank);
  return transpose(hot, order);
};
