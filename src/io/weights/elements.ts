// The types of elements that ONNX and .tflite files store, and their values in the dtypes that stand for them.
import type {DataType, TypedArray} from '../../core/dtypes.js';
import type {EncodedForm, EncodedValues} from '../../core/encoded.js';
import {fail} from '../../core/errors.js';
import {encodedValues} from './encoded.js';

export type ElementType =
  | `${'int' | 'uint'}${2 | 4 | 8 | 16 | 32 | 64}`
  | `float${16 | 32 | 64}`
  | `float${4 | 8}e${string}`
  | `complex${64 | 128}`
  | 'bfloat16'
  | 'bool'
  | 'string';

export function dtypeOf(type: ElementType): DataType {
  if (/^(complex|float[48])/.test(type)) fail(`the type ${type} is not supported.`);
  return type === 'string' || type === 'bool' ? type : type.includes('int') ? 'int32' : 'float32';
}

export function bitsOf(type: ElementType): number {
  return Number(/\d+/.exec(type)?.[0] ?? 8);
}

/** The least and the greatest value of a type of integers that int32 holds too. */
export function rangeOf(type: ElementType): [low: number, high: number] {
  const count = 2 ** Math.min(bitsOf(type), 32);
  return type.startsWith('u') ? [0, Math.min(count, 2 ** 31) - 1] : [-count / 2, count / 2 - 1];
}

export function saturated(value: number): number {
  return Math.min(Math.max(value, -(2 ** 31)), 2 ** 31 - 1);
}

/** The form of a type that can stay encoded. */
export function formOf(type: ElementType): EncodedForm | undefined {
  const [, kind] = /^(?=u?int[248]$|uint16|int32|float(?:16|32))([a-z]+)/.exec(type) ?? [];
  return kind ? {kind: kind as EncodedForm['kind'], bits: bitsOf(type)} : undefined;
}

/** The values of little-endian bytes. Those of float32 and int32 are a view, if they are aligned. */
export function fromBytes(type: ElementType, stored: Uint8Array, size: number): TypedArray {
  const bits = bitsOf(type);
  const form = formOf(type);
  if (form) return encodedValues(form, stored, size).values();
  const {buffer, byteOffset} = stored.byteOffset % (bits / 8) === 0 ? stored : stored.slice();
  const view = <T>(kind: new (buffer: ArrayBuffer, offset: number, length: number) => T, length = size): T =>
    new kind(buffer as ArrayBuffer, byteOffset, length);
  switch (type) {
    case 'float64':
      return new Float32Array(view(Float64Array));
    case 'bfloat16':
      return new Float32Array(new Int32Array(view(Uint16Array)).map((half) => half << 16).buffer);
    case 'bool':
      return stored.subarray(0, size).map((byte) => Number(byte !== 0));
    case 'uint32':
      return Int32Array.from(view(Uint32Array), saturated);
    case 'int64':
    case 'uint64': {
      const words = view(Uint32Array, 2 * size);
      const high = (index: number): number => (type === 'int64' ? words[index] | 0 : words[index]);
      return new Int32Array(size).map((_, index) =>
        saturated(high(2 * index + 1) * 2 ** 32 + words[2 * index]),
      );
    }
    default:
      return new Int32Array(view(Int16Array));
  }
}

/** The values of little-endian bytes, which stay there if their type can. */
export function storedValues(
  type: ElementType,
  stored: Uint8Array,
  size: number,
): TypedArray | EncodedValues {
  const form = formOf(type);
  return form ? encodedValues(form, stored, size) : fromBytes(type, stored, size);
}
