// From the bytes of one numeric weight to its values.
import type {TypedArray} from '../../core/dtypes.js';
import type {WeightsManifestEntry} from '../types.js';

let halves: Float32Array | undefined;

/** The value of each of the 65,536 float16 bit patterns. */
function halfTable(): Float32Array {
  const table = new Float32Array(0x10000);
  for (let exponent = 0; exponent < 32; exponent++) {
    const unit = 2 ** (Math.max(exponent, 1) - 25);
    for (let fraction = 0; fraction < 0x400; fraction++) {
      const finite = (exponent > 0 ? fraction + 0x400 : fraction) * unit;
      const value = exponent < 31 ? finite : fraction > 0 ? NaN : Infinity;
      table[(exponent << 10) | fraction] = value;
      table[0x8000 | (exponent << 10) | fraction] = -value;
    }
  }
  return table;
}

function fromHalves(stored: Uint16Array): Float32Array {
  const table = (halves ??= halfTable());
  const values = new Float32Array(stored.length);
  for (let index = 0; index < stored.length; index++) values[index] = table[stored[index]];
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
