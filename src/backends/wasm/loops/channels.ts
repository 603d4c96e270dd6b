// Eager code serves every channel count. These let it know enough of one to leave out the loops that it never needs.
import {isEqual, isKnown} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import type {Dim} from '../../../codegen/ir.js';
import type {Target} from '../../../codegen/target.js';

/** The count itself where a pixel is less than a vector, `lanes` for whole vectors, and 0 for any other. */
export function channelClassOf(channels: number, {lanes}: Target): number {
  return channels < lanes ? channels : channels % lanes === 0 ? lanes : 0;
}

/** A channel count with all that its class tells of it. */
export function knowingClass(fn: FunctionBuilder, channels: Dim, channelClass: number): Dim {
  if (isKnown(channels) || channelClass === 0) return channels;
  return channelClass < fn.lanes ? channelClass : {...channels, multipleOf: fn.lanes};
}

/** The channel counts of images, at which a pixel is less than any vector. */
export const FEW_CHANNELS = [1, 2, 3];

/** Emits the body once for each common value, which it then knows, and once for any other. */
export function forCommon(
  fn: FunctionBuilder,
  value: Dim,
  common: number[],
  body: (value: Dim) => void,
): void {
  if (isKnown(value) || common.length === 0) return body(value);
  fn.when(
    isEqual(value, common[0]),
    () => body(common[0]),
    () => forCommon(fn, value, common.slice(1), body),
  );
}
