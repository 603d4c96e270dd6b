// The members of `tf.util` that make and convert the arrays of a dtype.
import {checkDataType} from '../../core/contracts.js';
import {flattenValues} from '../../core/conversion.js';
import {checkFinite} from '../../core/debugging.js';
import {
  type BackendValues,
  type DataType,
  type DataTypeMap,
  elementBytes,
  type NumericDataType,
  type TypedArray,
  upcastType,
  zeroValues,
} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {nest, showShape, sizeOf} from '../../core/shapes.js';
import type {TensorLike} from '../../core/types.js';
import {flatten} from './arrays.js';
import {encodeString} from './platform.js';

/** The dtype of the array that holds a dtype's numbers. */
function storedAs(dtype: DataType | undefined): NumericDataType {
  if (dtype === 'string') fail('Strings are not held in a typed array.');
  return dtype == null || dtype === 'complex64' ? 'float32' : (checkDataType(dtype) as NumericDataType);
}

/** A typed array of `size` zeros. */
export function makeZerosTypedArray<D extends DataType>(size: number, dtype: D): DataTypeMap[D] {
  return zeroValues(storedAs(dtype), size) as DataTypeMap[D];
}

/** A typed array of `size` ones. */
export function makeOnesTypedArray<D extends DataType>(size: number, dtype: D): DataTypeMap[D] {
  return zeroValues(storedAs(dtype), size).fill(1) as DataTypeMap[D];
}

/** A typed array of `size` zeros. */
export function getTypedArrayFromDType<D extends NumericDataType>(dtype: D, size: number): DataTypeMap[D] {
  return makeZerosTypedArray(size, dtype);
}

/** A typed array of `size` zeros or, for strings, an array of that length. */
export function getArrayFromDType<D extends DataType>(dtype: D, size: number): DataTypeMap[D] {
  return dtype === 'string' ? (new Array<string>(size) as DataTypeMap[D]) : makeZerosTypedArray(size, dtype);
}

/** Nested arrays of zeros. */
export function makeZerosNestedTypedArray(shape: number[], dtype: DataType): number | unknown[] {
  return toNestedArray(shape, zeroValues(storedAs(dtype), sizeOf(shape)));
}

/** Flat values as nested arrays. Complex numbers are pairs along the last axis. */
export function toNestedArray(shape: number[], a: TypedArray, isComplex = false): number | unknown[] {
  if (shape.length === 0) return a[0];
  const lengths = shape.map((length, axis) => (isComplex && axis === shape.length - 1 ? 2 * length : length));
  if (sizeOf(lengths) === 0) return [];
  if (sizeOf(lengths) !== a.length) fail(`${a.length} values do not fit the shape ${showShape(shape)}.`);
  return nest(a, lengths) as unknown[];
}

/** Numbers, nested or not, as the typed array of a dtype. One that is that already is returned as it is. */
export function toTypedArray(a: TensorLike, dtype: DataType): TypedArray {
  const flat = (ArrayBuffer.isView(a) ? a : flatten(a as number[])) as TypedArray;
  return flattenValues(flat, [flat.length], storedAs(dtype)) as TypedArray;
}

/** One value in the form that backends store. */
export function createScalarValue(value: number | boolean | string, dtype: DataType): BackendValues {
  return dtype === 'string' ? encodeString(`${value}`) : toTypedArray([Number(value)], dtype);
}

/** Raw bytes as the typed array of a dtype. */
export function convertBackendValuesAndArrayBuffer(
  data: BackendValues | ArrayBuffer,
  dtype: DataType,
): BackendValues {
  if (Array.isArray(data)) return data;
  if (dtype === 'bool' || dtype === 'string') return Uint8Array.from(new Int32Array(data as ArrayBuffer));
  return new (dtype === 'int32' ? Int32Array : Float32Array)(data as ArrayBuffer);
}

/** Throws if a value is NaN or infinite. */
export function checkConversionForErrors(vals: ArrayLike<number>, dtype: DataType): void {
  checkFinite(vals, dtype);
}

/** Says whether a cast from one dtype to another can change a value's magnitude or drop a part of it. */
export function hasEncodingLoss(oldType: DataType, newType: DataType): boolean {
  return oldType === 'string' || newType === 'string' || upcastType(oldType, newType) !== newType;
}

/** The bytes that one element takes. */
export function bytesPerElement(dtype: DataType): number {
  return elementBytes(checkDataType(dtype)) || fail('A string has no fixed number of bytes.');
}

/** The bytes that encoded strings take. */
export function bytesFromStringArray(arr: Uint8Array[]): number {
  return arr?.reduce((total, text) => total + text.length, 0) ?? 0;
}
