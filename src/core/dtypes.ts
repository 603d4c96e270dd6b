/** The array that `Tensor.data()` gives for each dtype. */
export interface DataTypeMap {
  float32: Float32Array;
  int32: Int32Array;
  bool: Uint8Array;
  complex64: Float32Array;
  string: string[];
}

export type DataType = keyof DataTypeMap;
export type NumericDataType = Exclude<DataType, 'string'>;
export type TypedArray = Float32Array | Int32Array | Uint8Array;
export type DataValues = DataTypeMap[DataType];

/** What a backend stores: strings as UTF-8 bytes, complex numbers as interleaved pairs. */
export type BackendValues = TypedArray | Uint8Array[];

const PROMOTION_ORDER: DataType[] = ['bool', 'int32', 'float32', 'complex64'];

/** Says whether a value is the name of a dtype. */
export function isDataType(name: unknown): name is DataType {
  return name === 'string' || PROMOTION_ORDER.includes(name as DataType);
}

/** The narrowest dtype that holds values of both. */
export function upcastType(a: DataType, b: DataType): DataType {
  if (a === b) return a;
  if (a === 'string' || b === 'string') throw new Error(`No dtype holds both ${a} and ${b}.`);
  return PROMOTION_ORDER.indexOf(a) > PROMOTION_ORDER.indexOf(b) ? a : b;
}

/** The dtype of a sum of values of this dtype. */
export function sumOutType(dtype: DataType): DataType {
  return upcastType(dtype, 'int32');
}

/** Bytes that one element takes in a model file. Strings have no fixed size and count as 0. */
export function elementBytes(dtype: DataType): number {
  return dtype === 'bool' ? 1 : dtype === 'complex64' ? 8 : dtype === 'string' ? 0 : 4;
}

/** Says whether an element is more than one machine number, so that numeric loops cannot take it. */
export function isBoxed(dtype: DataType): boolean {
  return dtype === 'string' || dtype === 'complex64';
}

/** Host storage for `size` elements, all zero or empty. */
export function zeroValues(dtype: NumericDataType, size: number): TypedArray;
export function zeroValues(dtype: DataType, size: number): BackendValues;
export function zeroValues(dtype: DataType, size: number): BackendValues {
  if (dtype === 'string') return new Array<Uint8Array>(size).fill(new Uint8Array(0));
  if (dtype === 'bool') return new Uint8Array(size);
  return dtype === 'int32' ? new Int32Array(size) : new Float32Array(dtype === 'float32' ? size : 2 * size);
}

/** Host storage for `size` strings that are all `value`, or complex numbers whose real part it is. */
export function filledBoxed(dtype: DataType, size: number, value: number | string = 0): BackendValues {
  const values = zeroValues(dtype, size);
  if (Array.isArray(values)) values.fill(encodeText(typeof value === 'string' ? value : ''));
  else for (let index = 0; value !== 0 && index < values.length; index += 2) values[index] = Number(value);
  return values;
}

/** Says whether a value is a typed array, also when another realm made it. */
export function isTypedArray(value: unknown): value is TypedArray | Uint8ClampedArray {
  return ArrayBuffer.isView(value) && 'length' in value;
}

/** Text as UTF-8. */
export function encodeText(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

let decoder: TextDecoder | undefined;

/** UTF-8 as text. A leading byte order mark is part of the text. */
export function decodeText(bytes: Uint8Array): string {
  return (decoder ??= new TextDecoder('utf-8', {ignoreBOM: true})).decode(bytes);
}
