import {fail} from '../../../core/errors.js';
import {parseAxis, sameShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {tensorScatterUpdate} from '../../../ops/gathering.js';
import {concat, stack} from '../../../ops/joining.js';
import {broadcastTo} from '../../../ops/movement.js';
import {range} from '../../../ops/sequences.js';
import {slice, split, stridedSlice, unstack} from '../../../ops/slicing.js';
import type {Attributes} from '../attributes.js';
import {type Executor, reading} from '../executor.js';
import {number, numbers} from '../../../graph/values.js';

export const Slice = reading([1, 2], ([x, begin, size]) => slice(x, numbers(begin), numbers(size)));

function sliced(x: Tensor, [begin, end, strides]: Tensor[], attrs: Attributes): Tensor {
  return stridedSlice(
    x,
    numbers(begin),
    numbers(end),
    numbers(strides),
    attrs.begin_mask,
    attrs.end_mask,
    attrs.ellipsis_mask,
    attrs.new_axis_mask,
    attrs.shrink_axis_mask,
  );
}

export const StridedSlice = reading([1, 2, 3], ([x, ...bounds], attrs) => sliced(x, bounds, attrs));

export const TensorStridedSliceUpdate = reading([1, 2, 3], ([x, begin, end, strides, values], attrs) => {
  const places = sliced(range(0, x.size, 1, 'int32').reshape(x.shape), [begin, end, strides], attrs);
  const updates = broadcastTo(values, places.shape).flatten();
  return tensorScatterUpdate(x.flatten(), places.reshape([places.size, 1]), updates).reshape(x.shape);
});

export const Concat = reading([0], ([axis, ...parts]) => concat(parts, number(axis)));
export const ConcatV2 = reading(
  (inputs) => [inputs.length - 1],
  (inputs) => concat(inputs.slice(0, -1), number(inputs[inputs.length - 1])),
);
export const Split = reading([0], ([axis, x], {num_split = 1}) => split(x, num_split, number(axis)));

function checkStated(name: string, stated: number | undefined, found: number): void {
  if (stated && stated !== found) fail(`its attribute ${name} is ${stated}, but there are ${found} parts.`);
}

export const SplitV = reading([1, 2], ([x, sizes, axis], {num_split}) => {
  checkStated('num_split', num_split, sizes.size);
  return split(x, numbers(sizes), number(axis));
});

export const Unpack: Executor = ([x], {axis = 0, num}) => {
  checkStated('num', num, x.shape[parseAxis(axis, x.rank)]);
  return unstack(x, axis);
};

/** Models made for TensorFlow.js may pack tensors that differ in axes of length 1. */
export const Pack: Executor = (inputs, {axis = 0}) => {
  const [{shape}] = inputs;
  const squeezed = (lengths: number[]): string => `${lengths.filter((length) => length !== 1)}`;
  return stack(
    inputs.map((x) =>
      !sameShape(x.shape, shape) && squeezed(x.shape) === squeezed(shape) ? x.reshape(shape) : x,
    ),
    axis,
  );
};
