// ONNX's types of elements, and the dtypes that stand for them.
import {fail} from '../../core/errors.js';

export {bitsOf, dtypeOf, rangeOf} from '../../io/weights/elements.js';

/** By their numbers in a file, and with the names that ONNX Runtime's API has. */
export const ELEMENT_TYPES = [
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

export type ElementType = NonNullable<(typeof ELEMENT_TYPES)[number]>;

/** The type that has a number, as in the attribute `to`. */
export function elementType(code = 0): ElementType {
  return ELEMENT_TYPES[code] ?? fail(`there is no type of elements with the number ${code}.`);
}
