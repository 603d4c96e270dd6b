import {kernel, like} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import {moves} from '../core/moves.js';
import {parseAxes, showShape} from '../core/shapes.js';

export const Transpose = kernel<UnaryInputs, {perm: number[]}>(
  'Transpose',
  ({x}, {perm}) => {
    if (perm.length !== x.shape.length || !x.shape.every((_, axis) => perm.includes(axis))) {
      fail(`${showShape(perm)} is not an order of the axes of a tensor of shape ${showShape(x.shape)}.`);
    }
    return {shape: perm.map((axis) => x.shape[axis]), dtype: x.dtype};
  },
  moves,
);

export const Reverse = kernel<UnaryInputs, {dims?: number | number[]}>(
  'Reverse',
  ({x}, {dims}) => {
    parseAxes(dims, x.shape.length);
    return like(x);
  },
  moves,
);
