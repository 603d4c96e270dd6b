import {kernel, like} from '../core/contract.js';
import {EVERY_DTYPE, type UnaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';

export const ZerosLike = kernel<UnaryInputs>('ZerosLike', ({x}) => like(x), {
  shapeOnly: true,
  accepts: EVERY_DTYPE,
});

export const OnesLike = kernel<UnaryInputs>(
  'OnesLike',
  ({x}) => (x.dtype === 'string' ? fail('a string has no value that stands for one.') : like(x)),
  {shapeOnly: true, accepts: EVERY_DTYPE},
);
