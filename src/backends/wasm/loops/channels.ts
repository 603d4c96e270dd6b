// Eager code is generated for a class of channel counts, which spares it the loops that the class never needs.
import {isKnown} from '../code/dims.js';
import type {Dim} from '../code/instructions.js';
import {LANES} from '../code/pointer.js';

/** The count itself where a pixel is less than a vector, `LANES` for whole vectors, and 0 for any other. */
export function channelClassOf(channels: number): number {
  return channels < LANES ? channels : channels % LANES === 0 ? LANES : 0;
}

/** A channel count with all that its class tells of it. */
export function knowingClass(channels: Dim, channelClass: number): Dim {
  if (isKnown(channels) || channelClass === 0) return channels;
  return channelClass < LANES ? channelClass : {...channels, multipleOf: LANES};
}
