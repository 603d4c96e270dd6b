// Ops that cut images into blocks or patches, and put them together.
import {fail} from '../../../core/errors.js';
import {showShape, sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D} from '../../../core/types.js';
import {slideWindow} from '../../../contracts/geometry/window.js';
import {add} from '../../../ops/arithmetic.js';
import {gather} from '../../../ops/gathering.js';
import {batchToSpaceND, depthToSpace, spaceToBatchND, transpose} from '../../../ops/movement.js';
import {pad} from '../../../ops/padding.js';
import {range} from '../../../ops/sequences.js';
import {numbers, pairs} from '../../../graph/values.js';
import {type Executor, reading} from '../executor.js';
import {channelsLast, isChannelsFirst, paddingOf, spatial} from '../windows.js';

export const SpaceToBatchND = reading([1, 2], ([x, block, paddings]) =>
  spaceToBatchND(x, numbers(block), pairs(paddings)),
);
export const BatchToSpaceND = reading([1, 2], ([x, block, crops]) =>
  batchToSpaceND(x, numbers(block), pairs(crops)),
);
export const SpaceToBatch = reading([1], ([x, paddings], {block_size: side}) =>
  spaceToBatchND(x, [side, side], pairs(paddings)),
);
export const BatchToSpace = reading([1], ([x, crops], {block_size: side}) =>
  batchToSpaceND(x, [side, side], pairs(crops)),
);

export const DepthToSpace: Executor = ([x], {block_size, data_format}) =>
  depthToSpace(x as Tensor4D, block_size, isChannelsFirst(data_format) ? 'NCHW' : 'NHWC');

export const SpaceToDepth: Executor = ([x], attrs) =>
  channelsLast(x, attrs, (images) => {
    const [batch, height, width, channels] = images.shape;
    const side = attrs.block_size;
    if (height % side !== 0 || width % side !== 0)
      fail(`blocks of ${side} do not divide the image ${showShape(x.shape)}.`);
    const blocks = images.reshape([(batch * height) / side, side, width / side, side * channels]);
    return transpose(blocks, [0, 2, 1, 3]).reshape([
      batch,
      height / side,
      width / side,
      side * side * channels,
    ]);
  });

/** Gathers each spatial axis into one of windows and one of taps, and then moves the taps to the channels. */
export const ExtractImagePatches: Executor = ([x], attrs) => {
  const window = slideWindow(x.shape, spatial(attrs, 'ksizes') as number[], {
    strides: spatial(attrs, 'strides'),
    dilations: spatial(attrs, 'rates'),
    pad: paddingOf(attrs),
  });
  const {batch, output, filter, strides, dilations, padBefore, padAfter} = window;
  const sides = padBefore.map((before, axis): [number, number] => [before, padAfter[axis]]);
  const steps = (count: number, step: number): Tensor => range(0, count * step, step, 'int32');
  const taps = output.reduceRight(
    (images: Tensor, length, axis) =>
      gather(
        images,
        add(steps(length, strides[axis]).reshape([length, 1]), steps(filter[axis], dilations[axis])),
        axis + 1,
      ),
    pad(x, [[0, 0], ...sides, [0, 0]]),
  );
  const from = (first: number): number[] => output.map((_, axis) => first + 2 * axis);
  return transpose(taps, [0, ...from(1), ...from(2), taps.rank - 1]).reshape([
    batch,
    ...output,
    sizeOf(filter) * window.inChannels,
  ]);
};

export const ExtractVolumePatches: Executor = ExtractImagePatches;
