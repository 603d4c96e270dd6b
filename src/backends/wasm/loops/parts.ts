// Cutting a length into parts.
import {isKnown, lesser, minus, modulo, plus} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import type {Dim} from '../../../codegen/ir.js';

export function roundUp(value: number, unit: number): number {
  return Math.ceil(value / unit) * unit;
}

/** Cuts `total` into nearly equal parts of about `wanted`, each but the last a multiple of `unit`. */
export function evenPart(total: number, wanted: number, unit: number): number {
  const parts = Math.ceil(total / Math.max(unit, wanted));
  return Math.min(total, roundUp(total / parts, unit));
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

/** The size of the part that starts at `first`, when `total` is cut into parts of `size`. It is known if all are equal. */
export function partSize(fn: FunctionBuilder, total: Dim, first: Dim, size: Dim): Dim {
  const isEven = isKnown(total) && isKnown(size) && total % size === 0;
  return isEven ? size : fn.let(lesser(size, minus(total, first)));
}

/** Covers `count` elements with blocks of `width` whole vectors, and the rest with single ones. `offsets` are the vectors' places. */
export function forBlocks(
  fn: FunctionBuilder,
  count: Dim,
  width: number,
  body: (first: Dim, offsets: number[], lanes: Dim) => void,
): void {
  const rest = fn.let(modulo(count, width * fn.lanes));
  const whole = fn.let(minus(count, rest));
  const offsets = Array.from({length: width}, (_, vector) => vector * fn.lanes);
  fn.range(0, whole, width * fn.lanes, (first) => body(first, offsets, fn.lanes));
  fn.vectors(rest, (first, lanes) => body(fn.let(plus(whole, first)), [0], lanes));
}
