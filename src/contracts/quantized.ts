import {kernel, like, multiKernel} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import {showShape, sizeOf} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';
import {requireDataType, requireRank} from './checks.js';

/** Floats as levels from 0 to 255, whose range just holds them and 0. It gives the levels, their scale and their zero point. */
export const DynamicQuantize = multiKernel<UnaryInputs>('DynamicQuantize', ({x}) => {
  requireDataType('float32', {x});
  return [like(x, 'int32'), {shape: [], dtype: 'float32'}, {shape: [], dtype: 'int32'}];
});

export type IntegerMatMulInputs = {a: TensorInfo; b: TensorInfo; aZero?: TensorInfo; bZero?: TensorInfo};

/** The values of `a` and its zero point are from 0 to 255 or, if it is signed, from -128 to 127. So are those of `b`. */
export type IntegerMatMulAttrs = {isSignedA?: boolean; isSignedB?: boolean; transposeB?: boolean};

/**
 * The exact int32 product of rows and one matrix of 8-bit integers, each less its zero point. `a` has one of those, and `b`
 * one or one for each column. The depth is a multiple of 4.
 */
export const IntegerMatMul = kernel<IntegerMatMulInputs, IntegerMatMulAttrs>(
  'IntegerMatMul',
  (inputs, {transposeB}) => {
    const {a, b, aZero, bZero} = inputs;
    requireDataType('int32', inputs);
    requireRank(b, 2, 'b');
    const [depth, columns] = transposeB ? b.shape.toReversed() : b.shape;
    if (a.shape.at(-1) !== depth || depth % 4 !== 0 || depth === 0)
      fail(`${showShape(a.shape)} and ${showShape(b.shape)} need one depth, which is a multiple of 4.`);
    if ((aZero && sizeOf(aZero.shape) !== 1) || (bZero && ![1, columns].includes(sizeOf(bZero.shape))))
      fail(`a needs one zero point, and b one or ${columns}.`);
    return {shape: a.shape.with(-1, columns), dtype: 'int32'};
  },
);
