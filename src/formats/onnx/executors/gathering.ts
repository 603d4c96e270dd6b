import {fail} from '../../../core/errors.js';
import {parseAxis, sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Node} from '../../../graph/graph.js';
import {number, numbers} from '../../../graph/values.js';
import {gather, gatherND} from '../../../ops/gathering.js';
import {concat} from '../../../ops/joining.js';
import {broadcastTo} from '../../../ops/movement.js';
import {slice} from '../../../ops/slicing.js';
import {eager, type Executor, reading} from '../executor.js';
import {fromStart, integers, placesOn} from '../indices.js';
import {moveAxis} from '../layouts.js';

/** One constant index is a slice, which the compiler can often make a view. */
function picksOne([, indices]: Tensor[], {inputs}: Node): boolean {
  return inputs[1]?.op === 'Const' && indices.size === 1;
}

export const Gather = reading(
  (inputs, node) => (picksOne(inputs, node) ? [1] : []),
  ([x, indices], attrs, _, node) => {
    const axis = parseAxis(attrs.axis ?? 0, x.rank);
    const length = x.shape[axis];
    if (!picksOne([x, indices], node)) return gather(x, fromStart(indices, length), axis);
    const index = number(indices);
    if (index < -length || index >= length) fail(`the index ${index} is not on an axis of length ${length}.`);
    const begin = x.shape.map((__, at) => (at === axis ? (index + length) % length : 0));
    const size = x.shape.map((each, at) => (at === axis ? 1 : each));
    return slice(x, begin, size).reshape(size.flatMap((each, at) => (at === axis ? indices.shape : each)));
  },
);

export const GatherElements: Executor = ([x, indices], attrs) => {
  const [axis, last] = [parseAxis(attrs.axis ?? 0, x.rank), x.rank - 1];
  const reached = slice(
    x,
    0,
    indices.shape.map((length, at) => (at === axis ? -1 : length)),
  );
  const [rows, picks] = [reached, fromStart(indices, x.shape[axis])].map((each) =>
    moveAxis(each, axis, last),
  );
  return moveAxis(gather(rows, picks, last, last), last, axis);
};

export const GatherND: Executor = ([x, indices], {batch_dims = 0}) => {
  const places = indices.shape.slice(0, -1);
  const coordinates = fromStart(
    indices,
    x.shape.slice(batch_dims, batch_dims + indices.shape[places.length]),
  );
  const batches = x.shape
    .slice(0, batch_dims)
    .map((_, axis) => broadcastTo(placesOn(indices, axis), [...places, 1]));
  return gatherND(x, concat([...batches, coordinates], -1));
};

export const Compress = eager([1], ([x, condition], {axis}) => {
  const rows = axis === undefined ? x.reshape([sizeOf(x.shape)]) : x;
  const length = rows.shape[parseAxis(axis ?? 0, rows.rank)];
  return gather(
    rows,
    integers(numbers(condition).flatMap((isKept, at) => (isKept && at < length ? at : []))),
    axis,
  );
});
