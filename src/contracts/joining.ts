import {kernel} from '../core/contract.js';
import {fail} from '../core/errors.js';
import {moves} from '../core/moves.js';
import {parseAxis, showShape} from '../core/shapes.js';
import type {Spec, TensorInfo} from '../core/types.js';

/** Refuses parts that differ in dtype, or in shape on any axis but `free`. */
function checkAlike(parts: Spec[], free?: number): void {
  const [first] = parts;
  for (const {shape, dtype} of parts) {
    const fits =
      shape.length === first.shape.length &&
      shape.every((length, axis) => axis === free || length === first.shape[axis]);
    if (!fits || dtype !== first.dtype) {
      const along = free === undefined ? '' : ` along axis ${free}`;
      fail(
        `${first.dtype} ${showShape(first.shape)} and ${dtype} ${showShape(shape)} cannot be joined${along}.`,
      );
    }
  }
}

function firstOf(parts: Spec[]): Spec {
  return parts[0] ?? fail('there must be at least one tensor to join.');
}

export const Concat = kernel<TensorInfo[], {axis: number}>(
  'Concat',
  (parts, {axis}) => {
    const shape = firstOf(parts).shape.slice();
    const at = parseAxis(axis, shape.length);
    checkAlike(parts, at);
    shape[at] = parts.reduce((sum, part) => sum + part.shape[at], 0);
    return {shape, dtype: parts[0].dtype};
  },
  {...moves, role: 'concat'},
);

export const Pack = kernel<TensorInfo[], {axis: number}>(
  'Pack',
  (parts, {axis}) => {
    const shape = firstOf(parts).shape.slice();
    checkAlike(parts);
    shape.splice(parseAxis(axis, shape.length + 1), 0, parts.length);
    return {shape, dtype: parts[0].dtype};
  },
  {...moves, role: 'stack'},
);
