import {createHash} from 'node:crypto';
import type {WeightsManifestEntry} from '../../io/types.js';
import type {Load} from './runtime.js';

type Words = Float32Array | Int32Array;

/** A way to store elements, as in a `Load`. `encode` gives NaN for one that it would not give back exactly. */
interface Coding {
  format: [width: number, scale?: number, min?: number];
  encode(value: number): number;
}

function affineCoding(width: number, scale: number, min: number): Coding {
  return {
    format: [width, scale, min],
    encode(value): number {
      const code = Math.round((value - min) / scale);
      return code >= 0 && code < 256 ** width && Math.fround(code * scale + min) === value ? code : NaN;
    },
  };
}

function halfCoding(): Coding {
  const floats = new Float32Array(1);
  const ints = new Int32Array(floats.buffer);
  return {
    format: [2],
    encode(value): number {
      floats[0] = value * 2 ** -112;
      const fits = Math.abs(value) <= 65504 && floats[0] * 2 ** 112 === value && (ints[0] & 0x1fff) === 0;
      return fits ? ((ints[0] >>> 16) & 0x8000) | ((ints[0] >>> 13) & 0x7fff) : NaN;
    },
  };
}

/** The weights' file. Each array is stored once, in the smallest of the model's own codings that keeps it exact. */
export class WeightsFile {
  private readonly parts: Uint8Array[] = [];
  private readonly known = new Map<string, Load>();
  private readonly floatCodings: Coding[];
  length = 0;

  constructor(specs: WeightsManifestEntry[]) {
    const affine = specs.flatMap(({quantization: {dtype, scale, min} = {}}) =>
      scale && min !== undefined ? [affineCoding(dtype === 'uint8' ? 1 : 2, scale, min)] : [],
    );
    this.floatCodings = [affineCoding(1, 1, 0), halfCoding(), ...affine].sort(
      (a, b) => a.format[0] - b.format[0],
    );
  }

  /** Stores values, and gives the load that puts them at an address. */
  add(values: Words, address: number): Load {
    const bits = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const key = createHash('sha256').update(bits).digest('hex');
    const [, ...source] = this.known.get(key) ?? this.append(values, bits);
    this.known.set(key, [address, ...source]);
    return [address, ...source];
  }

  bytes(): Uint8Array {
    return Buffer.concat(this.parts);
  }

  private append(values: Words, bits: Uint8Array): Load {
    const smallInts: Coding = {format: [1], encode: (value) => (value >= 0 && value < 256 ? value : NaN)};
    const codings = values instanceof Float32Array ? this.floatCodings : [smallInts];
    const coding = codings.find(({encode}) => values.every((value) => encode(value) >= 0));
    const codes =
      coding && (coding.format[0] === 1 ? new Uint8Array(values.length) : new Uint16Array(values.length));
    if (codes) values.forEach((value, index) => (codes[index] = coding.encode(value)));
    const part = codes ? new Uint8Array(codes.buffer) : bits.slice();
    this.parts.push(part);
    this.length += part.length;
    return [0, this.length - part.length, values.length, ...(coding?.format ?? ([4] as Coding['format']))];
  }
}
