import {kernel, like, type Traits} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import {moveByIndices, moves} from '../core/moves.js';
import {checkShape, parseAxes, showShape, sizeOf} from '../core/shapes.js';
import {type Tensor, tensorOf} from '../core/tensor.js';
import type {Spec, TensorInfo} from '../core/types.js';
import {checkCount, checkCounts, checkPairs, requireDataType} from './checks.js';

/** Complex numbers pass through the host on every backend, so that is where they are conjugated. */
const movesAndConjugates: Traits = {
  accepts: ['string', 'complex64'],
  runBoxed(name, inputs, attrs): TensorInfo[] | undefined {
    const outputs = moveByIndices(name, inputs, attrs) as Tensor[] | undefined;
    if (!attrs.conjugate || outputs?.[0].dtype !== 'complex64') return outputs;
    const [moved] = outputs;
    const values = moved.dataSync().map((part, index) => (index % 2 === 0 ? part : -part));
    moved.dispose();
    return [tensorOf(values, moved.shape, 'complex64')];
  },
};

export const Transpose = kernel<UnaryInputs, {perm: number[]; conjugate?: boolean}>(
  'Transpose',
  ({x}, {perm}) => {
    if (perm.length !== x.shape.length || !x.shape.every((_, axis) => perm.includes(axis))) {
      fail(`${showShape(perm)} is not an order of the axes of a tensor of shape ${showShape(x.shape)}.`);
    }
    return {shape: perm.map((axis) => x.shape[axis]), dtype: x.dtype};
  },
  {...movesAndConjugates, role: 'transpose'},
);

export const Reverse = kernel<UnaryInputs, {dims?: number | number[]}>(
  'Reverse',
  ({x}, {dims}) => {
    parseAxes(dims, x.shape.length);
    return like(x);
  },
  moves,
);

export const Tile = kernel<UnaryInputs, {reps: number[]}>(
  'Tile',
  ({x}, {reps}) => ({
    shape: checkCounts(reps, 'reps', x.shape.length).map((count, axis) => count * x.shape[axis]),
    dtype: x.dtype,
  }),
  moves,
);

export const BroadcastTo = kernel<UnaryInputs, {shape: number[]}>(
  'BroadcastTo',
  ({x}, {shape}) => {
    checkShape(shape);
    const lead = shape.length - x.shape.length;
    if (lead < 0 || x.shape.some((length, axis) => length !== 1 && length !== shape[lead + axis])) {
      fail(`the shape ${showShape(x.shape)} does not broadcast to ${showShape(shape)}.`);
    }
    return {shape, dtype: x.dtype};
  },
  moves,
);

export const BroadcastArgs = kernel<{s0: TensorInfo; s1: TensorInfo}>('BroadcastArgs', ({s0, s1}) => {
  requireDataType('int32', {s0});
  requireDataType('int32', {s1});
  if (s0.shape.length !== 1 || s1.shape.length !== 1) {
    fail(
      `both inputs must have rank 1, but their shapes are ${showShape(s0.shape)} and ${showShape(s1.shape)}.`,
    );
  }
  return {shape: [Math.max(s0.shape[0], s1.shape[0])], dtype: 'int32'};
});

export type DepthToSpaceAttributes = {blockSize: number; dataFormat?: 'NHWC' | 'NCHW'};

export const DepthToSpace = kernel<UnaryInputs, DepthToSpaceAttributes>(
  'DepthToSpace',
  ({x}, {blockSize, dataFormat = 'NHWC'}) => {
    if (dataFormat !== 'NHWC' && dataFormat !== 'NCHW')
      fail(`the format '${dataFormat}' is not NHWC or NCHW.`);
    const area = checkCount(blockSize, 'blockSize', 2) ** 2;
    const channels = dataFormat === 'NHWC' ? 3 : 1;
    if (x.shape.length !== 4 || x.shape[channels] % area !== 0) {
      fail(
        `the input must be ${dataFormat} with a multiple of ${area} channels, but is ${showShape(x.shape)}.`,
      );
    }
    const shape = x.shape.map((length, axis) =>
      axis === channels ? length / area : axis > 0 ? length * blockSize : length,
    );
    return {shape, dtype: x.dtype};
  },
  moves,
);

/** Checks the blocks and their margins, which belong to the axes after the batch. */
function checkBlocks({shape}: Spec, blockShape: number[], margins: number[][], name: string): void {
  checkCounts(blockShape, 'blockShape', blockShape?.length, 1);
  checkPairs(margins, name, blockShape.length);
  if (shape.length <= blockShape.length) {
    fail(`the shape ${showShape(shape)} has too few axes for a batch of ${showShape(blockShape)} blocks.`);
  }
}

export const SpaceToBatchND = kernel<UnaryInputs, {blockShape: number[]; paddings: number[][]}>(
  'SpaceToBatchND',
  ({x}, {blockShape, paddings}) => {
    checkBlocks(x, blockShape, paddings, 'paddings');
    const padded = paddings.map(([before, after], axis) => before + x.shape[axis + 1] + after);
    const spatial = padded.map((length, axis) => length / blockShape[axis]);
    if (!spatial.every(Number.isInteger)) {
      fail(
        `the padded lengths ${showShape(padded)} are not multiples of the block ${showShape(blockShape)}.`,
      );
    }
    return {
      shape: [x.shape[0] * sizeOf(blockShape), ...spatial, ...x.shape.slice(spatial.length + 1)],
      dtype: x.dtype,
    };
  },
  {...moves, role: 'spaceToBatch'},
);

export const BatchToSpaceND = kernel<UnaryInputs, {blockShape: number[]; crops: number[][]}>(
  'BatchToSpaceND',
  ({x}, {blockShape, crops}) => {
    checkBlocks(x, blockShape, crops, 'crops');
    const batch = x.shape[0] / sizeOf(blockShape);
    if (!Number.isInteger(batch))
      fail(`the batch of ${x.shape[0]} does not fill ${showShape(blockShape)} blocks.`);
    const spatial = crops.map(
      ([before, after], axis) => x.shape[axis + 1] * blockShape[axis] - before - after,
    );
    if (spatial.some((length) => length < 0)) {
      fail(`the crops ${JSON.stringify(crops)} take more than there is of the shape ${showShape(x.shape)}.`);
    }
    return {shape: [batch, ...spatial, ...x.shape.slice(spatial.length + 1)], dtype: x.dtype};
  },
  {...moves, role: 'batchToSpace'},
);
