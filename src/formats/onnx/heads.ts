// How ONNX's rotary embeddings lay out their heads and their tables.
import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {expandDims} from '../../ops/shaping.js';
import {slice} from '../../ops/slicing.js';
import {rotaryEmbedding} from '../../ops/transformer.js';

/**
 * Rotates `[batch, heads, length, size]` or `[batch, length, heads * size]` by tables of `[batch, length, pairs]`.
 * Without a `rotary_embedding_dim`, the whole of each head turns.
 */
export function rotateHeads(
  x: Tensor,
  heads: number,
  cos: Tensor,
  sin: Tensor,
  {interleaved, rotary_embedding_dim}: {interleaved: number; rotary_embedding_dim: number},
): Tensor {
  const [batch, length, width] = x.shape as number[];
  if (x.rank !== 4 && !(x.rank === 3 && Number.isInteger(width / heads)))
    fail(`an input of shape ${showShape(x.shape)} cannot be cut into ${heads} heads.`);
  const byHead = x.rank === 4 ? x : x.reshape([batch, length, heads, width / heads]);
  const pairs = (rotary_embedding_dim || (byHead.shape[3] as number)) / 2;
  if (cos.rank !== 3 || !((cos.shape[2] as number) >= pairs))
    fail(`${pairs} pairs cannot be rotated by a table of shape ${showShape(cos.shape)}.`);
  const [cosines, sines] = [cos, sin].map((table) =>
    expandDims(table.shape[2] === pairs ? table : slice(table, 0, [-1, -1, pairs]), x.rank === 4 ? 1 : 2),
  );
  return rotaryEmbedding(byHead, cosines, sines, Boolean(interleaved)).reshape(x.shape);
}
