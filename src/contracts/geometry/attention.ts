import {fail} from '../../core/errors.js';
import {sameShape, showShape} from '../../core/shapes.js';
import type {Spec} from '../../core/types.js';
import {type StridedView, transposedView} from './strided-view.js';

/** The tensors of an attention that have heads. */
export type Headed = 'query' | 'key' | 'value' | 'output';

export type AttentionAttrs = {
  scale: number;
  /** Hides the keys after a query. It is the place of the first query among the keys. */
  causalOffset?: number;
  /** With `causalOffset`, the most keys that a query sees, its own among them. */
  window?: number;
  /** A query whose scores are all minus infinity gives zeros, not NaN. */
  allowsBlindQueries?: boolean;
  /** The tensors that are `[batch, length, heads, size]`. The others are `[batch, heads, length, size]`. */
  headsLast?: Headed[];
};

/** The transposition from either layout to the other. */
export const SWAP_HEADS = [0, 2, 1, 3];

export interface AttentionShapes {
  /** Each tensor as `[batch, heads, length, size]`. */
  views: Record<Headed, StridedView>;
  /** `[batch, heads, queries, keys]`. */
  scores: number[];
  /** The shape of the output. */
  stored: number[];
}

export function attentionShapes(
  inputs: Record<Exclude<Headed, 'output'>, Pick<Spec, 'shape'>>,
  {headsLast = [], causalOffset = 0, window = 1}: Omit<AttentionAttrs, 'scale'>,
): AttentionShapes {
  const viewOf = (name: Headed, shape: number[]): StridedView =>
    transposedView(shape, headsLast.includes(name) ? SWAP_HEADS : [0, 1, 2, 3]);
  const names = ['query', 'key', 'value'] as const;
  const [query, key, value] = names.map((name) => viewOf(name, inputs[name].shape));
  const [batch, heads, queries, size] = query.shape;
  const [, groups, keys] = key.shape;
  if (
    names.some((name) => inputs[name].shape.length !== 4) ||
    (heads !== groups && heads % groups !== 0) ||
    !sameShape(key.shape, [batch, groups, keys, size]) ||
    !sameShape(value.shape.slice(0, -1), [batch, groups, keys])
  ) {
    const shapes = names.map((name) => showShape(inputs[name].shape));
    fail(`the heads of the query, the key and the value do not fit each other: ${shapes.join(', ')}.`);
  }
  if (!Number.isInteger(causalOffset) || !(Number.isInteger(window) && window > 0))
    fail(
      `the window ${window} must be a whole number above 0, and the offset ${causalOffset} a whole number.`,
    );
  const stored = viewOf('output', [batch, heads, queries, value.shape[3]]).shape;
  return {
    views: {query, key, value, output: viewOf('output', stored)},
    scores: [batch, heads, queries, keys],
    stored,
  };
}
