import {kernel} from '../core/contract.js';
import {EVERY_DTYPE, type UnaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import {moveByIndices, moves} from '../core/moves.js';
import {showShape} from '../core/shapes.js';
import type {Spec} from '../core/types.js';
import {checkPairs} from './checks.js';

export type MirrorPadAttributes = {paddings: number[][]; mode: 'reflect' | 'symmetric'};

function padded({shape, dtype}: Spec, paddings: number[][]): Spec {
  checkPairs(paddings, 'paddings', shape.length);
  return {shape: paddings.map(([before, after], axis) => before + shape[axis] + after), dtype};
}

export const PadV2 = kernel<UnaryInputs, {paddings: number[][]; constantValue?: number}>(
  'PadV2',
  ({x}, {paddings, constantValue}) => {
    if (constantValue && (typeof constantValue === 'string') !== (x.dtype === 'string'))
      fail(`a ${x.dtype} tensor cannot be padded with ${JSON.stringify(constantValue)}.`);
    return padded(x, paddings);
  },
  {
    accepts: EVERY_DTYPE,
    role: 'pad',
    runBoxed: (name, inputs, attrs) =>
      moveByIndices(name, inputs, {...attrs, constantValue: 0}, attrs.constantValue as number | string),
  },
);

export const MirrorPad = kernel<UnaryInputs, MirrorPadAttributes>(
  'MirrorPad',
  ({x}, {paddings, mode}) => {
    if (mode !== 'reflect' && mode !== 'symmetric') fail(`the mode '${mode}' is not reflect or symmetric.`);
    const out = padded(x, paddings);
    const skipped = mode === 'reflect' ? 1 : 0;
    if (paddings.some((pair, axis) => Math.max(...pair) > Math.max(0, x.shape[axis] - skipped))) {
      fail(
        `the paddings ${JSON.stringify(paddings)} are more than ${mode} mode can mirror of ${showShape(x.shape)}.`,
      );
    }
    return out;
  },
  {...moves, role: 'mirror'},
);
