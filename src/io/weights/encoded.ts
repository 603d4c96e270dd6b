// Weights that stay in their file's bytes.
import type {TypedArray} from '../../core/dtypes.js';
import type {EncodedForm, EncodedValues, Scaling} from '../../core/encoded.js';
import {fromHalves} from './halves.js';

/** A smaller weight is decoded at once, since it would save little. */
export const LEAST_ENCODED = 2 ** 14;

/** Elements of 16 bits or more, as a view if they are aligned. */
function wordsOf(bytes: Uint8Array, first: number, count: number): Uint16Array {
  const part = bytes.subarray(2 * first, 2 * (first + count));
  const {buffer, byteOffset} = part.byteOffset % 2 ? part.slice() : part;
  return new Uint16Array(buffer, byteOffset, count);
}

function widen({kind, bits}: EncodedForm, bytes: Uint8Array, out: TypedArray, first: number): void {
  const {length} = out;
  if (bits === 32)
    new Uint8Array(out.buffer, out.byteOffset).set(bytes.subarray(4 * first, 4 * (first + length)));
  else if (kind === 'float') fromHalves(wordsOf(bytes, first, length), out as Float32Array);
  else if (bits === 16) out.set(wordsOf(bytes, first, length));
  else if (bits === 8)
    out.set(
      new (kind === 'int' ? Int8Array : Uint8Array)(
        bytes.buffer as ArrayBuffer,
        bytes.byteOffset + first,
        length,
      ),
    );
  else {
    for (let at = 0, perByte = 8 / bits; at < length; at++) {
      const top = bytes[Math.floor((first + at) / perByte)] << (32 - bits * (1 + ((first + at) % perByte)));
      out[at] = kind === 'int' ? top >> (32 - bits) : top >>> (32 - bits);
    }
  }
}

function rescale(
  {run, inner, count}: NonNullable<EncodedForm['groups']>,
  {scales, zeros, offsets}: Scaling,
  out: TypedArray,
  first: number,
): void {
  // A stretch has one group throughout, or with an inner axis each group in turn.
  const [stretch, step] = inner > 1 ? [inner, 1] : [run, 0];
  const [byZero, byOffset] = [zeros, offsets].map(({length}) => Number(length > 1));
  for (let at = 0; at < out.length;) {
    const index = first + at;
    const end = Math.min(out.length, at + stretch - (index % stretch));
    let group = (Math.floor(index / (run * inner)) * inner + (index % inner)) % count;
    for (; at < end; at++, group += step)
      out[at] = (out[at] - zeros[group * byZero]) * scales[group] + offsets[group * byOffset];
  }
}

/** `size` values that stay in `bytes`. Those of 16 bits are floats or unsigned. */
export function encodedValues(
  form: EncodedForm,
  bytes: Uint8Array,
  size: number,
  scaling?: () => Scaling,
): EncodedValues {
  const kind = form.kind === 'float' || scaling ? Float32Array : Int32Array;
  const isPlain = form.bits === 32 && bytes.byteOffset % 4 === 0;
  // Compiling looks at a weight several times, and then no more.
  let recent: WeakRef<TypedArray> | undefined;
  const decode: EncodedValues['decode'] = (out, first) => {
    const known = recent?.deref();
    if (known) return out.set(known.subarray(first, first + out.length));
    widen(form, bytes, out, first);
    if (scaling && form.groups) rescale(form.groups, scaling(), out, first);
  };
  const values = (): TypedArray => {
    if (isPlain) return new kind(bytes.buffer as ArrayBuffer, bytes.byteOffset, size);
    let all = recent?.deref();
    if (!all) {
      decode((all = new kind(size)), 0);
      recent = new WeakRef(all);
    }
    return all;
  };
  return {form, bytes, scaling, decode, values};
}

/** The floats that encoded integers stand for. */
export function scaledLevels(
  {form, bytes}: Pick<EncodedValues, 'form' | 'bytes'>,
  size: number,
  groups: EncodedForm['groups'],
  scales: () => ArrayLike<number>,
  zeros: ArrayLike<number>,
): EncodedValues {
  const middle = form.kind === 'uint' ? 2 ** (form.bits - 1) : 0;
  const isCentered = Array.prototype.every.call(zeros, (zero) => zero === middle);
  const points = isCentered ? [middle] : zeros;
  return encodedValues({...form, groups, isCentered}, bytes, size, () => ({
    scales: scales(),
    zeros: points,
    offsets: [0],
  }));
}
