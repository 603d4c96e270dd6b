// Cutting a length into parts.
import {isKnown} from '../code/dims.js';
import type {FunctionBuilder} from '../code/function-builder.js';
import type {Dim} from '../code/instructions.js';

/** Cuts `total` into nearly equal parts of about `wanted`, each but the last a multiple of `unit`. */
export function evenPart(total: number, wanted: number, unit: number): number {
  const parts = Math.ceil(total / Math.max(unit, wanted));
  return Math.min(total, unit * Math.ceil(total / parts / unit));
}

/** Covers `count` things with groups of `width`, and then what is left. `total` is what `count` is a part of. */
export function cover(
  fn: FunctionBuilder,
  count: Dim,
  total: Dim,
  width: number,
  body: (first: Dim, size: Dim) => void,
): void {
  const rest = isKnown(total) ? total % width : undefined;
  if (rest === 0) fn.range(0, count, width, (first) => body(first, width));
  else fn.groups(count, width, (first, size) => body(first, size === width ? width : (rest ?? size)));
}
