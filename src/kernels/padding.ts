import {kernel} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import {isBoxed} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {moves} from '../core/moves.js';
import {showShape} from '../core/shapes.js';
import type {Spec} from '../core/types.js';
import {checkPairs} from './checks/indices.js';

export type MirrorPadAttributes = {paddings: number[][]; mode: 'reflect' | 'symmetric'};

function padded({shape, dtype}: Spec, paddings: number[][]): Spec {
  checkPairs(paddings, 'paddings', shape.length);
  return {shape: paddings.map(([before, after], axis) => before + shape[axis] + after), dtype};
}

export const PadV2 = kernel<UnaryInputs, {paddings: number[][]; constantValue?: number}>(
  'PadV2',
  ({x}, {paddings, constantValue}) => {
    if (isBoxed(x.dtype) && constantValue)
      fail(`a ${x.dtype} tensor can be padded with zeros only, but got ${constantValue}.`);
    return padded(x, paddings);
  },
  {...moves, role: 'pad'},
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
  moves,
);
