import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import {add, mul, sub} from '../arithmetic.js';
import {concat, stack} from '../joining.js';
import {split, unstack} from '../slicing.js';

/**
 * Turns pairs of elements of the last axis by the angles whose cosines and sines are given, broadcast. A pair is two
 * neighbours if `isInterleaved`, and otherwise one element of each half. Elements past the last pair stay.
 */
export function rotaryEmbedding(x: Tensor, cos: Tensor, sin: Tensor, isInterleaved = false): Tensor {
  const [width, pairs] = [x, cos].map(({shape}) => shape[shape.length - 1]);
  if (2 * pairs > width) fail(`a head of size ${width} does not have ${pairs} pairs to rotate.`);
  const [turning, ...rest] = 2 * pairs < width ? split(x, [2 * pairs, -1], -1) : [x];
  const [a, b] = isInterleaved
    ? unstack(turning.reshape([...x.shape.slice(0, -1), pairs, 2]), -1)
    : split(turning, 2, -1);
  const turned = [sub(mul(a, cos), mul(b, sin)), add(mul(a, sin), mul(b, cos))];
  return concat([...(isInterleaved ? [stack(turned, -1).reshape(turning.shape)] : turned), ...rest], -1);
}
