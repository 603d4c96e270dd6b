// NumPy's .npy format, versions 1 to 3.
import type {DataType, DataValues} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {showShape, sizeOf} from '../core/shapes.js';
import type {Spec} from '../core/types.js';
import {fromHalves} from '../io/weights/halves.js';

export const NPY_MAGIC = '\x93NUMPY';

export interface NpyArray {
  shape: number[];
  /** The first axis changes fastest, as in Fortran. */
  isTransposed: boolean;
  isComplex: boolean;
  /** A complex number is two values. A string is its UTF-8. */
  values: ArrayLike<number | bigint> | Uint8Array[];
}

const NUMBERS: Record<string, new (buffer: ArrayBuffer) => ArrayLike<number | bigint>> = {
  b1: Uint8Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  i8: BigInt64Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
  u8: BigUint64Array,
  f2: Uint16Array,
  f4: Float32Array,
  f8: Float64Array,
  c8: Float32Array,
  c16: Float64Array,
};

/** Strings of one length, each a byte or a code point for each character and then zeros. */
function stringsOf(units: Uint8Array | Uint32Array, length: number): Uint8Array[] {
  return Array.from({length: units.length / length}, (_, index) => {
    const padded = units.subarray(index * length, (index + 1) * length);
    const text = padded.subarray(0, padded.findLastIndex(Boolean) + 1);
    if (text instanceof Uint8Array) return text;
    return Buffer.from(Array.from(text, (code) => String.fromCodePoint(code)).join(''));
  });
}

/** Reads numbers or strings of any width, byte order and layout. Nothing is allocated for what is only declared. */
export function readNpy(file: Buffer): NpyArray {
  if (file.length < 12) fail('it is cut short.');
  if (![1, 2, 3].includes(file[6])) fail(`it is of version ${file[6]} of the .npy format, not 1, 2 or 3.`);
  const start = file[6] === 1 ? 10 + file.readUInt16LE(8) : 12 + file.readUInt32LE(8);
  const header = file.toString('latin1', 10, Math.min(start, 2 ** 16)).replaceAll('"', "'");
  const field = (name: string, value: RegExp): string =>
    new RegExp(`'${name}'\\s*:\\s*${value.source}`).exec(header)?.[1] ?? fail(`its header has no ${name}.`);
  const shape = (field('shape', /\(([\d\s,L]*)\)/).match(/\d+/g) ?? []).map(Number);
  const dtype = field('descr', /'?([^',]+)/);
  const [, kind, count] = /^[<>|=]?([a-zUS])([1-9]\d*)$/.exec(dtype) ?? [];
  if (!NUMBERS[kind + count] && kind !== 'U' && kind !== 'S') {
    const name = dtype.startsWith('[') ? 'records' : dtype.endsWith('O') ? 'Python objects' : `'${dtype}'`;
    fail(`it holds ${name}. Convert it with astype to numbers of at most 64 bits, or to str.`);
  }
  const needed = sizeOf(shape) * Number(count) * (kind === 'U' ? 4 : 1);
  if (file.length - start !== needed)
    fail(`'${dtype}' ${showShape(shape)} takes ${needed} bytes, but it has ${file.length - start}.`);

  const {buffer} = new Uint8Array(file.subarray(start));
  const width = {U: 4, S: 1, c: Number(count) / 2}[kind] ?? Number(count);
  if (dtype[0] === '>' && width > 1) Buffer.from(buffer)[`swap${(8 * width) as 16 | 32 | 64}`]();
  const stored = new (NUMBERS[kind + count] ?? (kind === 'U' ? Uint32Array : Uint8Array))(buffer);
  const numbers = kind + count === 'f2' ? fromHalves(stored as Uint16Array) : stored;
  return {
    shape,
    isTransposed: field('fortran_order', /(True|False)/) === 'True',
    isComplex: kind === 'c',
    values: /[US]/.test(kind) ? stringsOf(stored as Uint8Array, Number(count)) : numbers,
  };
}

const DESCRIPTIONS: Partial<Record<DataType, string>> = {
  float32: '<f4',
  int32: '<i4',
  bool: '|b1',
  complex64: '<c8',
};

/** Strings as code points, each padded to the length of the longest. */
function padStrings(strings: string[]): [description: string, codes: Uint32Array] {
  const texts = strings.map((text) => Array.from(text, (character) => character.codePointAt(0) as number));
  const length = texts.reduce((most, text) => Math.max(most, text.length), 1);
  const codes = new Uint32Array(texts.length * length);
  texts.forEach((text, index) => codes.set(text, index * length));
  return [`<U${length}`, codes];
}

/** A tensor's values as a file of version 1. */
export function writeNpy({shape, dtype, data}: Spec & {data: DataValues}): Uint8Array {
  const [description, values] = Array.isArray(data) ? padStrings(data) : [DESCRIPTIONS[dtype], data];
  const lengths = shape.map((length) => `${length},`).join(' ');
  const text = `${NPY_MAGIC}\x01\0\0\0{'descr': '${description}', 'fortran_order': False, 'shape': (${lengths})}`;
  const header = Buffer.from(`${text.padEnd(text.length | 63)}\n`, 'latin1');
  header.writeUInt16LE(header.length - 10, 8);
  return Buffer.concat([header, new Uint8Array(values.buffer, values.byteOffset, values.byteLength)]);
}
