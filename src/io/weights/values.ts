// From the bytes of one numeric weight of a manifest to its values.
import type {TypedArray} from '../../core/dtypes.js';
import type {EncodedValues} from '../../core/encoded.js';
import {sizeOf} from '../../core/shapes.js';
import type {WeightsManifestEntry} from '../types.js';
import {encodedValues} from './encoded.js';
import {fromNibbles} from './nibbles.js';

/** The values of a weight. Unless they have been decoded, they refer to the bytes. */
export function numericValues(spec: WeightsManifestEntry, bytes: Uint8Array): TypedArray | EncodedValues {
  const {dtype, shape, quantization} = spec;
  const size = sizeOf(shape);
  if (dtype === 'bool') return bytes.map((byte) => Number(byte !== 0));
  if (!quantization)
    return encodedValues({kind: dtype === 'int32' ? 'int' : 'float', bits: 32}, bytes, bytes.length / 4);
  if (quantization.dtype === 'float16') return encodedValues({kind: 'float', bits: 16}, bytes, size);
  if (quantization.dtype === 'uint4') return fromNibbles(spec, bytes);
  const {scale = 1, min = 0} = quantization;
  const form = {kind: 'uint', bits: quantization.dtype === 'uint8' ? 8 : 16} as const;
  if (dtype === 'int32')
    return (encodedValues(form, bytes, size).values() as Int32Array).map((level) =>
      Math.round(level * scale + min),
    );
  const scaling = {scales: [scale], zeros: [0], offsets: [min]};
  return encodedValues({...form, groups: {run: size, inner: 1, count: 1}}, bytes, size, () => scaling);
}
