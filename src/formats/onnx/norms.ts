// ONNX's layer norm and RMS norm, which may span several axes and give their statistics.
import {parseAxis, sameShape, sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {add, mul} from '../../ops/arithmetic.js';
import {centered, inverseRoot} from '../../ops/decompositions/norms.js';
import {mean} from '../../ops/reduction.js';
import type {layerNorm} from '../../ops/transformer.js';

export interface NormOptions {
  scale: Tensor;
  bias?: Tensor;
  epsilon: number;
  /** The first of the axes that are normalized together. All after it are too. */
  axis?: number;
}

function asRows(x: Tensor, axis = -1): Tensor {
  const at = parseAxis(axis, x.rank);
  return at === x.rank - 1 ? x : x.reshape([...x.shape.slice(0, at), sizeOf(x.shape.slice(at))]);
}

export function normalize(
  norm: typeof layerNorm,
  x: Tensor,
  {scale, bias, epsilon, axis}: NormOptions,
): Tensor {
  const rows = asRows(x, axis);
  if (rows === x && [scale, bias ?? scale].every(({shape}) => sameShape(shape, x.shape.slice(-1))))
    return norm(x, scale, bias, epsilon);
  const scaled = mul(norm(rows, undefined, undefined, epsilon).reshape(x.shape), scale);
  return bias ? add(scaled, bias) : scaled;
}

/** The mean, and one over the deviation from it or else from zero. They keep the normalized axes, with a length of 1. */
export function statisticsOf(x: Tensor, centers: boolean, epsilon: number, axis?: number): Tensor[] {
  const rows = asRows(x, axis);
  const shape = x.shape.map((length, at) => (at < rows.rank - 1 ? length : 1));
  return [mean(rows, -1), inverseRoot(centers ? centered(rows) : rows, epsilon)].map((each) =>
    each.reshape(shape),
  );
}
