import {MirrorPad, PadV2} from '../contracts/padding.js';
import {toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {Tensor1D, Tensor2D, Tensor3D, Tensor4D, TensorLike} from '../core/types.js';

/**
 * Adds a constant before and after each axis, as many times as that axis's pair says.
 * @example
 * tf.pad([1, 2], [[1, 2]]).arraySync(); // [0, 1, 2, 0, 0]
 */
export const pad = op(
  'pad',
  <T extends Tensor>(x: T | TensorLike, paddings: number[][], constantValue: number | string = 0): T =>
    run(PadV2, {x: toTensor(x, 'x')}, {paddings, constantValue: constantValue as number}),
);

/** `pad` for rank 1, with its one pair. */
export const pad1d = op(
  'pad1d',
  (x: Tensor1D | TensorLike, paddings: [number, number], constantValue?: number): Tensor1D =>
    pad(x, [paddings], constantValue),
);

/** `pad` for rank 2. */
export const pad2d = op('pad2d', pad<Tensor2D>);

/** `pad` for rank 3. */
export const pad3d = op('pad3d', pad<Tensor3D>);

/** `pad` for rank 4. */
export const pad4d = op('pad4d', pad<Tensor4D>);

/** Pads with a mirror image, which repeats the edge in `symmetric` mode and leaves it out in `reflect` mode. */
export const mirrorPad = op(
  'mirrorPad',
  <T extends Tensor>(x: T | TensorLike, paddings: number[][], mode: 'reflect' | 'symmetric'): T =>
    run(MirrorPad, {x: toTensor(x, 'x')}, {paddings, mode}),
);
