import {scalar, tensor1d} from '../../../ops/creation.js';
import {reshape} from '../../../ops/identity.js';
import {broadcastArgs, broadcastTo} from '../../../ops/movement.js';
import {ensureShape, expandDims, squeeze} from '../../../ops/shaping.js';
import {type Executor, reading} from '../executor.js';
import {number, numbers} from '../../../graph/values.js';

export const Shape: Executor = ([x]) => tensor1d(x.shape, 'int32');
export const ShapeN: Executor = (inputs) => inputs.map((x) => tensor1d(x.shape, 'int32'));
export const Size: Executor = ([x]) => scalar(x.size, 'int32');
export const Rank: Executor = ([x]) => scalar(x.rank, 'int32');
export const Reshape = reading([1], ([x, shape]) => reshape(x, numbers(shape)));
export const ExpandDims = reading([1], ([x, axis]) => expandDims(x, number(axis)));
export const BroadcastTo = reading([1], ([x, shape]) => broadcastTo(x, numbers(shape)));
export const BroadcastArgs = reading([0, 1], ([a, b]) => broadcastArgs(a, b));

export const Squeeze: Executor = ([x], {squeeze_dims, axis}) => {
  const axes = [squeeze_dims ?? axis ?? []].flat();
  return squeeze(x, axes.length > 0 ? axes : undefined);
};

export const EnsureShape = reading([1], ([x, given], {shape}) => {
  const expected = given ? numbers(given) : shape;
  return expected
    ? ensureShape(
        x,
        expected.map((length, axis) => (length < 0 ? x.shape[axis] : length)),
      )
    : x;
});
