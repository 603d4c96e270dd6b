import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {fits, type Shape, show} from './types.js';

export interface InputSpecArgs {
  dtype?: DataType;
  shape?: Shape;
  ndim?: number;
  maxNDim?: number;
  minNDim?: number;
  /** The length that each of some axes must have. */
  axes?: Record<number, number | null>;
}

/** What a layer asks of one input. */
export class InputSpec implements InputSpecArgs {
  dtype?: DataType;
  shape?: Shape;
  ndim?: number;
  maxNDim?: number;
  minNDim?: number;
  axes?: Record<number, number | null>;

  constructor(args: InputSpecArgs) {
    Object.assign(this, args, {ndim: args.shape?.length ?? args.ndim, axes: args.axes ?? {}});
  }
}

/** Refuses an input that does not meet a spec. */
export function checkInput({shape, dtype}: {shape: Shape; dtype: DataType}, spec: InputSpecArgs): void {
  const refuse = (need: string): never => fail(`it needs an input ${need}, but got ${dtype} ${show(shape)}.`);
  const rank = shape.length;
  if (rank !== (spec.ndim ?? rank)) refuse(`of rank ${spec.ndim}`);
  if (rank < (spec.minNDim ?? 0)) refuse(`of rank ${spec.minNDim} or more`);
  if (rank > (spec.maxNDim ?? rank)) refuse(`of rank ${spec.maxNDim} or less`);
  if (dtype !== (spec.dtype ?? dtype)) refuse(`that is ${spec.dtype}`);
  if (spec.shape && !fits(shape, spec.shape)) refuse(`of shape ${show(spec.shape)}`);
  for (const [axis, length] of Object.entries(spec.axes ?? {})) {
    if (!fits([shape.at(Number(axis)) ?? null], [length])) refuse(`whose axis ${axis} has length ${length}`);
  }
}
