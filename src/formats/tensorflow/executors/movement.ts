import {reverse, tile, transpose} from '../../../ops/movement.js';
import {mirrorPad, pad} from '../../../ops/padding.js';
import {reading} from '../executor.js';
import {number, numbers, pairs} from '../../../graph/values.js';

export const Transpose = reading([1], ([x, order]) => transpose(x, numbers(order)));
export const ReverseV2 = reading([1], ([x, axes]) => reverse(x, numbers(axes)));
export const Reverse = reading([1], ([x, flags]) =>
  reverse(
    x,
    numbers(flags).flatMap((isSet, axis) => (isSet ? [axis] : [])),
  ),
);
export const Tile = reading([1], ([x, multiples]) => tile(x, numbers(multiples)));
export const Pad = reading([1], ([x, paddings], {constant_value}) => pad(x, pairs(paddings), constant_value));
export const PadV2 = reading([1, 2], ([x, paddings, value]) => pad(x, pairs(paddings), number(value)));

export const MirrorPad = reading([1], ([x, paddings], {mode}) =>
  mirrorPad(x, pairs(paddings), mode.toLowerCase() as 'reflect' | 'symmetric'),
);
