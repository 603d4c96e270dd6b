import {tensor1d} from '../../../ops/creation.js';
import {numbers} from '../../../graph/values.js';
import {type Executor, reading, typed} from '../executor.js';

export const Identity: Executor = ([x]) => x;
export const Shape = typed('int64', ([x], {start, end}) => tensor1d(x.shape.slice(start, end), 'int32'));

export const Reshape = reading([1], ([x, shape], {allowzero}) =>
  x.reshape(numbers(shape).map((length, axis) => (length === 0 && !allowzero ? x.shape[axis] : length))),
);
