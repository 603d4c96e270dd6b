import {fail} from '../core/errors.js';
import type {Tensor} from '../core/tensor.js';
import type {Scalar} from '../core/types.js';
import {add, div, maximum, minimum, mul} from '../ops/arithmetic.js';
import {neg, sqrt, square} from '../ops/math.js';
import {sum} from '../ops/reduction.js';

/** Bounds on gradients, of which an optimizer takes at most one. */
export interface Clipping {
  /** The largest size of any element. */
  clipValue?: number | null;
  /** The largest norm of each variable's gradient. */
  clipNorm?: number | null;
  /** The largest norm of all gradients together. */
  globalClipNorm?: number | null;
}

/** Gives the function that bounds each of a step's gradients. `read` makes a scalar of a setting. */
export function clipping(
  settings: Clipping,
  gradients: Tensor[],
  read: (setting: () => number) => Scalar,
): (gradient: Tensor) => Tensor {
  const kinds = (['clipValue', 'clipNorm', 'globalClipNorm'] as const).filter((name) => settings[name]);
  if (kinds.length > 1) fail(`an optimizer takes only one of ${kinds.join(' and ')}.`);
  const [kind] = kinds;
  if (!kind || gradients.length === 0) return (gradient) => gradient;
  const limit = read(() => settings[kind] || Infinity);
  if (kind === 'clipValue') return (gradient) => minimum(maximum(gradient, neg(limit)), limit);
  const factorFor = (parts: Tensor[]): Tensor =>
    minimum(div(limit, sqrt(parts.map((part) => sum(square(part))).reduce((a, b) => add(a, b)))), 1);
  const shared = kind === 'globalClipNorm' ? factorFor(gradients) : undefined;
  return (gradient) => mul(gradient, shared ?? factorFor([gradient]));
}
