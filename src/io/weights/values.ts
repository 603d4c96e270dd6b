// From the bytes of one numeric weight to its values.
import type {TypedArray} from '../../core/dtypes.js';
import type {WeightsManifestEntry} from '../types.js';

/** The values of 16-bit floats. */
export function fromHalves(stored: Uint16Array): Float32Array {
  const values = new Float32Array(stored.length);
  const bits = new Int32Array(values.buffer);
  for (let index = 0; index < stored.length; index++) {
    const half = stored[index];
    const magnitude = half & 0x7fff;
    // Subnormal halves are whole multiples of 2^-24. Others keep their bits, with the exponent rebased or all ones.
    if (magnitude < 0x400) values[index] = magnitude * 2 ** -24;
    else bits[index] = (magnitude << 13) + (magnitude < 0x7c00 ? 0x38000000 : 0x70000000);
    bits[index] |= (half & 0x8000) << 16;
  }
  return values;
}

function fromLevels(stored: Uint8Array | Uint16Array, scale: number, min: number): Float32Array {
  const values = new Float32Array(stored.length);
  for (let index = 0; index < stored.length; index++) values[index] = stored[index] * scale + min;
  return values;
}

/** The values of a weight. With `mayShare` they may be a view of the bytes. */
export function numericValues(spec: WeightsManifestEntry, bytes: Uint8Array, mayShare: boolean): TypedArray {
  const {dtype, quantization} = spec;
  if (dtype === 'bool') return bytes.map((byte) => Number(byte !== 0));
  const width = !quantization ? 4 : quantization.dtype === 'uint8' ? 1 : 2;
  const needsCopy = bytes.byteOffset % width !== 0 || !(mayShare || quantization);
  const {buffer, byteOffset, length} = needsCopy ? bytes.slice() : bytes;
  const view = <T>(type: new (buffer: ArrayBuffer, offset: number, length: number) => T): T =>
    new type(buffer as ArrayBuffer, byteOffset, length / width);
  if (!quantization) return dtype === 'int32' ? view(Int32Array) : view(Float32Array);
  if (quantization.dtype === 'float16') return fromHalves(view(Uint16Array));
  const {scale = 1, min = 0} = quantization;
  const stored = width === 1 ? bytes : view(Uint16Array);
  if (dtype === 'float32') return fromLevels(stored, scale, min);
  return Int32Array.from(stored, (level) => Math.round(level * scale + min));
}
