// Tenon's own `uint4` in a manifest. Along the axis before the last, each `blockSize` levels share a scale, and a level
// stands for `(level - 8) * scale`. The weight's bytes are the scales as float16, and then the levels.
import type {EncodedValues} from '../../core/encoded.js';
import {sizeOf} from '../../core/shapes.js';
import type {WeightsManifestEntry} from '../types.js';
import {encodedValues, scaledLevels} from './encoded.js';

export function fromNibbles({shape, quantization}: WeightsManifestEntry, bytes: Uint8Array): EncodedValues {
  const [size, run] = [sizeOf(shape), quantization?.blockSize as number];
  const groups = {run, inner: shape[shape.length - 1], count: size / run};
  const scales = encodedValues({kind: 'float', bits: 16}, bytes, groups.count);
  const levels = {form: {kind: 'uint', bits: 4}, bytes: bytes.subarray(2 * groups.count)} as const;
  return scaledLevels(levels, size, groups, scales.values, [8]);
}
