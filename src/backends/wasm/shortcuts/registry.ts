// Faster ways for some kinds of layer. Results do not need them, so a bundle holds only those that its models use.
import type {Window} from '../../../kernels/geometry/window.js';
import type {Operand} from '../launch.js';
import type {Gemm} from '../loops/gemm.js';
import type {Matrices} from '../loops/packing.js';

/** Each method does the work and returns true, or returns false where it would not pay. Channels are last. */
export interface Shortcut {
  gemm?(left: Operand, right: Matrices, out: Operand, gemm: Gemm): boolean;
  convolution?(x: Operand, filter: Operand, window: Window, out: Operand): boolean;
}

/** Those that `createBackend` was given, in the order in which they are tried. */
export const shortcuts: Shortcut[] = [];
