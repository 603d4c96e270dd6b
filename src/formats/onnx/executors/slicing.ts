import {fail} from '../../../core/errors.js';
import {parseAxes, parseAxis} from '../../../core/shapes.js';
import {numbers} from '../../../graph/values.js';
import {concat} from '../../../ops/joining.js';
import {slice, split, stridedSlice} from '../../../ops/slicing.js';
import {listOf} from '../arguments.js';
import {type Executor, reading} from '../executor.js';

export const Slice = reading([1, 2, 3, 4], ([x, givenStarts, givenEnds, givenAxes, givenSteps], attrs) => {
  const [starts = [], ends = []] = [listOf(givenStarts, attrs.starts), listOf(givenEnds, attrs.ends)];
  const axes = parseAxes(listOf(givenAxes, attrs.axes) ?? [...starts.keys()], x.rank);
  const steps = givenSteps ? numbers(givenSteps) : starts.map(() => 1);
  if (
    [ends, axes, steps].some(({length}) => length !== starts.length) ||
    steps.includes(0) ||
    new Set(axes).size < axes.length
  )
    fail(`the starts ${starts}, ends ${ends}, axes ${axes} and steps ${steps} are no slice.`);
  const [begin, size, strides] = [x.shape.map(() => 0), [...x.shape], x.shape.map(() => 1)];
  axes.forEach((axis, at) => {
    const [length, step] = [x.shape[axis], steps[at]];
    const bounded = (index: number, least: number): number =>
      Math.min(Math.max(index < 0 ? index + length : index, least), step > 0 ? length : length - 1);
    const start = bounded(starts[at], 0);
    // As in ONNX Runtime, the greatest integer means the end in either direction.
    const end = step < 0 && ends[at] >= 2 ** 31 - 1 ? -1 : bounded(ends[at], step > 0 ? 0 : -1);
    size[axis] = Math.max(0, Math.ceil((end - start) / step));
    begin[axis] = start;
    strides[axis] = size[axis] > 1 ? step : 1;
  });
  if (size.includes(0)) return slice(x, 0, size);
  if (strides.every((step) => step === 1)) return slice(x, begin, size);
  // An end before the first element must count from the back.
  const end = begin.map((start, axis) => start + (size[axis] - 1) * strides[axis] + Math.sign(strides[axis]));
  return stridedSlice(
    x,
    begin,
    end.map((index, axis) => (index < 0 ? -1 - x.shape[axis] : index)),
    strides,
  );
});

export const Split = reading(
  [1],
  ([x, given], {axis = 0, split: lengths, num_outputs}, _, {outputNames = []}) => {
    const length = x.shape[parseAxis(axis, x.rank)];
    const listed = listOf(given, lengths);
    if (listed?.length || !num_outputs) return split(x, listed?.length ? listed : outputNames.length, axis);
    if (num_outputs !== outputNames.length)
      fail(`it has ${outputNames.length} outputs, but num_outputs=${num_outputs}.`);
    const part = Math.ceil(length / num_outputs);
    return split(
      x,
      outputNames.map((__, at) => Math.max(0, Math.min(part, length - at * part))),
      axis,
    );
  },
);

// ONNX Runtime lets an empty input have any shape.
export const Concat: Executor = (inputs, {axis}) => {
  const filled = inputs.filter(({size}) => size > 0);
  return concat(filled.length > 0 ? filled : inputs, axis ?? fail('it needs the attribute axis.'));
};
