import {fail} from '../../../core/errors.js';
import {broadcastShapes, parseAxes, parseAxis, sizeOf} from '../../../core/shapes.js';
import {numbers} from '../../../graph/values.js';
import {broadcastTo} from '../../../ops/movement.js';
import {squeeze} from '../../../ops/shaping.js';
import {listOf} from '../arguments.js';
import {type Executor, reading, typed} from '../executor.js';
import {integers} from '../indices.js';

export const Identity: Executor = ([x]) => x;
export const Shape = typed('int64', ([x], {start, end}) => integers(x.shape.slice(start, end)));
export const Size = typed('int64', ([x]) => integers(x.size));

export const Reshape = reading([1], ([x, shape], {allowzero}) =>
  x.reshape(numbers(shape).map((length, axis) => (length === 0 && !allowzero ? x.shape[axis] : length))),
);

export const Flatten: Executor = ([x], {axis = 1}) => {
  const at = axis === x.rank ? axis : parseAxis(axis, x.rank);
  return x.reshape([sizeOf(x.shape.slice(0, at)), sizeOf(x.shape.slice(at))]);
};

export const Squeeze = reading([1], ([x, given], {axes}) => squeeze(x, listOf(given, axes)));

export const Unsqueeze = reading([1], ([x, given], {axes}) => {
  const list = listOf(given, axes) ?? fail('it needs axes.');
  const added = new Set(parseAxes(list, x.rank + list.length));
  if (added.size < list.length) fail(`the axes ${list} name one twice.`);
  const lengths = [...x.shape];
  return x.reshape(
    Array.from({length: x.rank + list.length}, (_, axis) =>
      added.has(axis) ? 1 : (lengths.shift() as number),
    ),
  );
});

export const Expand = reading([1], ([x, shape]) => broadcastTo(x, broadcastShapes(x.shape, numbers(shape))));
