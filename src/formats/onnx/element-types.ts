// ONNX's types of elements, and the dtypes that stand for them.
import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';

/** By their numbers in a file, and with the names that ONNX Runtime's API has. */
const TYPES = [
  undefined,
  'float32',
  'uint8',
  'int8',
  'uint16',
  'int16',
  'int32',
  'int64',
  'string',
  'bool',
  'float16',
  'float64',
  'uint32',
  'uint64',
  'complex64',
  'complex128',
  'bfloat16',
  'float8e4m3fn',
  'float8e4m3fnuz',
  'float8e5m2',
  'float8e5m2fnuz',
  'uint4',
  'int4',
  'float4e2m1',
  'float8e8m0',
  'uint2',
  'int2',
] as const;

export type ElementType = NonNullable<(typeof TYPES)[number]>;

/** The type that has a number, as in the attribute `to`. */
export function elementType(code = 0): ElementType {
  return TYPES[code] ?? fail(`there is no type of elements with the number ${code}.`);
}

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
