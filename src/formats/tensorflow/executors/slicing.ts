import {fail} from '../../../core/errors.js';
import {parseAxis, sameShape} from '../../../core/shapes.js';
import {concat, stack} from '../../../ops/joining.js';
import {slice, split, stridedSlice, unstack} from '../../../ops/slicing.js';
import {type Executor, reading} from '../executor.js';
import {number, numbers} from '../../../graph/values.js';

export const Slice = reading([1, 2], ([x, begin, size]) => slice(x, numbers(begin), numbers(size)));

export const StridedSlice = reading([1, 2, 3], ([x, begin, end, strides], attrs) =>
  stridedSlice(
    x,
    numbers(begin),
    numbers(end),
    numbers(strides),
    attrs.begin_mask,
    attrs.end_mask,
    attrs.ellipsis_mask,
    attrs.new_axis_mask,
    attrs.shrink_axis_mask,
  ),
);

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
