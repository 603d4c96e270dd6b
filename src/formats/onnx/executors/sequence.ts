import {fail} from '../../../core/errors.js';
import {parseAxis} from '../../../core/shapes.js';
import {type Tensor, tensorOf} from '../../../core/tensor.js';
import {number, numbers} from '../../../graph/values.js';
import {scalar} from '../../../ops/creation.js';
import {concat, stack} from '../../../ops/joining.js';
import {split, unstack} from '../../../ops/slicing.js';
import {eager, type Executor, ignoring, typed} from '../executor.js';
import {integers} from '../indices.js';
import {elementType} from '../element-types.js';
import {makeSequence, tensorsOf} from '../sequences.js';
import {typeInAttribute} from '../typing.js';

/** A position from 0, which may be up to `last`, and is by default. */
function positionIn({length}: Tensor[], given: Tensor | undefined, last: number): number {
  const position = given ? number(given) : last;
  if (position < -length || position > last)
    fail(`the position ${position} is not in a sequence of ${length} tensors.`);
  return position < 0 ? position + length : position;
}

export const SequenceEmpty = typed(
  typeInAttribute,
  ignoring(
    ['dtype'],
    eager([], (_, __, run) => makeSequence(run, [])),
  ),
);
export const SequenceConstruct = eager([], (inputs, _, run) => makeSequence(run, inputs));
export const SequenceLength = typed(
  'int64',
  eager([0], ([sequence], _, run) => integers(tensorsOf(sequence, run).length)),
);

export const SequenceAt = eager([0, 1], ([sequence, position], _, run) => {
  const tensors = tensorsOf(sequence, run);
  return tensors[positionIn(tensors, position, tensors.length - 1)];
});

export const SequenceInsert = eager([0, 2], ([sequence, x, position], _, run) => {
  const tensors = tensorsOf(sequence, run);
  const at = positionIn(tensors, position, tensors.length);
  return makeSequence(run, [x], tensors.slice(0, at), tensors.slice(at));
});

export const SequenceErase = eager([0, 1], ([sequence, position], _, run) => {
  const tensors = tensorsOf(sequence, run);
  const at = positionIn(tensors, position, tensors.length - 1);
  return makeSequence(run, [], tensors.slice(0, at), tensors.slice(at + 1));
});

export const ConcatFromSequence = eager([0], ([sequence], {axis, new_axis}, run) =>
  (new_axis ? stack : concat)(tensorsOf(sequence, run), axis),
);

export const SplitToSequence = eager([1], ([x, given], {axis = 0, keepdims = 1}, run) => {
  const length = x.shape[parseAxis(axis, x.rank)];
  if (given?.rank === 1) return makeSequence(run, split(x, numbers(given), axis));
  if (!given && !keepdims) return makeSequence(run, unstack(x, axis));
  const part = given ? number(given) : 1;
  if (!(part > 0)) fail(`the length of a part must be positive, but is ${part}.`);
  const lengths = Array.from({length: Math.ceil(length / part)}, (_, at) =>
    Math.min(part, length - at * part),
  );
  return makeSequence(run, length > 0 ? split(x, lengths, axis) : []);
});

/** An optional is its element. One with none is a tensor of this shape, which no other value has a use for. */
const NO_ELEMENT = [0, 0, 0, 0, 0, 0, 0, 1];

function hasElement(optional?: Tensor): boolean {
  return optional !== undefined && `${optional.shape}` !== `${NO_ELEMENT}`;
}

export const Optional = typed(
  ([given], {type}) => given ?? (type ? elementType(type) : undefined),
  ignoring(['type'], ([x]) => x ?? tensorOf(new Uint8Array(0), NO_ELEMENT, 'bool')),
);
export const OptionalHasElement = typed('bool', ([optional]) => scalar(hasElement(optional)));
export const OptionalGetElement: Executor = ([optional]) =>
  hasElement(optional) ? optional : fail('its input has no element.');
