import {parseAxes} from '../../../core/shapes.js';
import {resolveSlice, resolveStridedSlice} from '../../../contracts/geometry/slices.js';
import {Concat, Pack} from '../../../contracts/joining.js';
import {BroadcastTo, DepthToSpace, Reverse, Tile, Transpose} from '../../../contracts/movement.js';
import {MirrorPad, PadV2} from '../../../contracts/padding.js';
import {Slice, SplitV, StridedSlice, Unpack} from '../../../contracts/slicing.js';
import {call, callMany, constant} from '../eager.js';
import {implement, NUMBERS, REALS} from '../forms.js';

export const transposeKernel = implement(Transpose, REALS, ({x}, {perm}) =>
  call('Transpose', [x.handle, constant(perm)]),
);

export const reverseKernel = implement(Reverse, REALS, ({x}, {dims}) =>
  call('ReverseV2', [x.handle, constant([...new Set(parseAxes(dims, x.shape.length))])]),
);

export const tileKernel = implement(Tile, REALS, ({x}, {reps}) => call('Tile', [x.handle, constant(reps)]));

export const broadcastToKernel = implement(BroadcastTo, REALS, ({x}, {shape}) =>
  call('BroadcastTo', [x.handle, constant(shape)]),
);

export const depthToSpaceKernel = implement(DepthToSpace, REALS, ({x}, {blockSize, dataFormat}) =>
  dataFormat === 'NCHW' ? undefined : call('DepthToSpace', [x.handle], {block_size: blockSize}),
);

export const concatKernel = implement(Concat, REALS, (parts, {axis}) =>
  parts.length === 1 ? parts[0].handle : call('ConcatV2', [parts.map(({handle}) => handle), constant(axis)]),
);

export const packKernel = implement(Pack, REALS, (parts, {axis}) =>
  call('Pack', [parts.map(({handle}) => handle)], {axis}),
);

export const unpackKernel = implement(Unpack, REALS, ({value}, {axis}, {length}) =>
  callMany('Unpack', [value.handle], {axis, num: length}, length),
);

export const splitVKernel = implement(SplitV, REALS, ({x}, {axis}, parts) => {
  const lengths = parts.map(({shape}) => shape.at(axis) as number);
  return callMany(
    'SplitV',
    [x.handle, constant(lengths), constant(axis)],
    {num_split: parts.length},
    parts.length,
  );
});

export const sliceKernel = implement(Slice, REALS, ({x}, attrs) => {
  const {begin, size} = resolveSlice(x.shape, attrs);
  return call('Slice', [x.handle, constant(begin), constant(size)]);
});

export const stridedSliceKernel = implement(StridedSlice, REALS, ({x}, attrs) => {
  const {ranges} = resolveStridedSlice(x.shape, attrs);
  // A stop before the first element is written as one beyond it, since -1 means the last.
  const stops = ranges.map(({stop}, axis) => (stop < 0 ? -x.shape[axis] - 1 : stop));
  const [starts, steps] = [ranges.map(({start}) => start), ranges.map(({step}) => step)];
  return ranges.length === 0
    ? x.handle
    : call('StridedSlice', [x.handle, constant(starts), constant(stops), constant(steps)]);
});

export const padV2Kernel = implement(PadV2, REALS, ({x}, {paddings, constantValue}) =>
  paddings.length === 0
    ? x.handle
    : call('PadV2', [x.handle, constant(paddings), constant(constantValue ?? 0, x.dtype)]),
);

export const mirrorPadKernel = implement(MirrorPad, NUMBERS, ({x}, {paddings, mode}) =>
  paddings.length === 0 || paddings.length > 5
    ? undefined
    : call('MirrorPad', [x.handle, constant(paddings)], {mode: mode.toUpperCase()}),
);
