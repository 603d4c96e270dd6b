// A large weight can stay as its file has it. Its tensor is an ordinary one, whose values are decoded when a kernel needs
// them as they are; products and gathers read them encoded.
import type {TypedArray} from './dtypes.js';

/** How values are stored. It is plain data, and all that a kernel may plan by. */
export interface EncodedForm {
  kind: 'float' | 'int' | 'uint';
  /** Those of one element. The first of a byte's elements is in its lowest bits. */
  bits: number;
  /**
   * Set where integers are levels that stand for floats. Seen as `[outer, run, inner]`, the elements of one `run` share a
   * scale. The scales lie as `[outer, inner]`, and start again after `count` of them.
   */
  groups?: {run: number; inner: number; count: number};
  /** Set where the level in the middle of the range stands for 0 in every group. */
  isCentered?: boolean;
}

/** A level stands for `(level - zero) * scale + offset`. A list of one serves all groups. */
export interface Scaling {
  scales: ArrayLike<number>;
  zeros: ArrayLike<number>;
  offsets: ArrayLike<number>;
}

export interface EncodedValues {
  form: EncodedForm;
  bytes: Uint8Array;
  scaling?(): Scaling;
  /** Fills `out` with the values from `first` on. */
  decode(out: TypedArray, first: number): void;
  /** All the values, which the caller must not change. */
  values(): TypedArray;
}
