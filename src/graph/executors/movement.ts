import type {Tensor4D} from '../../core/types.js';
import {batchToSpaceND, depthToSpace, reverse, spaceToBatchND, tile, transpose} from '../../ops/movement.js';
import {mirrorPad, pad} from '../../ops/padding.js';
import type {Executor} from '../executor.js';
import {number, numbers, pairs} from '../values.js';
import {isChannelsFirst} from '../windows.js';

export const Transpose: Executor = ([x, order]) => transpose(x, numbers(order));
export const ReverseV2: Executor = ([x, axes]) => reverse(x, numbers(axes));
export const Reverse: Executor = ([x, flags]) =>
  reverse(
    x,
    numbers(flags).flatMap((isSet, axis) => (isSet ? [axis] : [])),
  );
export const Tile: Executor = ([x, multiples]) => tile(x, numbers(multiples));
export const Pad: Executor = ([x, paddings]) => pad(x, pairs(paddings));
export const PadV2: Executor = ([x, paddings, value]) => pad(x, pairs(paddings), number(value));

export const MirrorPad: Executor = ([x, paddings], {mode}) =>
  mirrorPad(x, pairs(paddings), mode.toLowerCase() as 'reflect' | 'symmetric');

export const SpaceToBatchND: Executor = ([x, block, paddings]) =>
  spaceToBatchND(x, numbers(block), pairs(paddings));
export const BatchToSpaceND: Executor = ([x, block, crops]) =>
  batchToSpaceND(x, numbers(block), pairs(crops));

export const DepthToSpace: Executor = ([x], {block_size, data_format}) =>
  depthToSpace(x as Tensor4D, block_size, isChannelsFirst(data_format) ? 'NCHW' : 'NHWC');
