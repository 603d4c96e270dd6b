import {checkDataType} from './contracts.js';
import {
  type BackendValues,
  type DataType,
  encodeText,
  isTypedArray,
  upcastType,
  zeroValues,
} from './dtypes.js';
import {fail} from './errors.js';
import {checkShape, showShape} from './shapes.js';
import {state} from './state.js';
import {copyIfForeign, isAnyTensor, type Tensor, tensorOf} from './tensor.js';
import type {TensorLike} from './types.js';

/** The name of a typed array's class, which holds across realms as `instanceof` does not. */
function arrayKind(value: unknown): string | undefined {
  return isTypedArray(value) ? value[Symbol.toStringTag] : undefined;
}

/** Says whether a value is a list of elements. In a tensor of strings, bytes are one element. */
function isList(value: unknown, dtype?: DataType): value is ArrayLike<unknown> {
  return Array.isArray(value) || (dtype !== 'string' && isTypedArray(value));
}

/** The shape of nested arrays, going by the first member of each. */
export function inferShape(value: unknown, dtype?: DataType): number[] {
  const shape: number[] = [];
  for (let level = value; isList(level, dtype) && shape.length <= 64; level = level[0])
    shape.push(level.length);
  return shape;
}

/** The dtype of nested arrays, going by the first element. */
export function inferDataType(value: unknown): DataType {
  for (let depth = 0; Array.isArray(value) && depth <= 64; depth++) value = value[0];
  if (arrayKind(value)) return /^(Int|Uint)/.test(arrayKind(value) as string) ? 'int32' : 'float32';
  return typeof value === 'string' ? 'string' : typeof value === 'boolean' ? 'bool' : 'float32';
}

/** Nested arrays of that shape as the flat values that backends store. */
export function flattenValues(value: unknown, shape: number[], dtype: DataType): BackendValues {
  if (arrayKind(value) === (dtype === 'float32' ? 'Float32Array' : dtype === 'int32' && 'Int32Array')) {
    return value as BackendValues;
  }
  const values = zeroValues(dtype, checkShape(shape, dtype));
  let next = 0;
  const visit = (item: unknown, axis: number): void => {
    if (axis < shape.length) {
      if (!isList(item, dtype) || item.length !== shape[axis]) {
        fail(`the nested arrays are not all of shape ${showShape(shape)}: one differs on axis ${axis}.`);
      }
      if (isTypedArray(item) && axis === shape.length - 1 && dtype !== 'bool') {
        (values as Float32Array).set(item, (next += item.length) - item.length);
      } else for (let index = 0; index < item.length; index++) visit(item[index], axis + 1);
    } else if (dtype === 'string') {
      if (typeof item !== 'string' && !isTypedArray(item)) fail(`a string tensor cannot hold ${item}.`);
      values[next++] = typeof item === 'string' ? encodeText(item) : new Uint8Array(item);
    } else {
      if (typeof item === 'object' && item)
        fail(`the values are nested deeper than ${showShape(shape)}, or are not numbers.`);
      values[next++] = dtype === 'bool' ? Number(Number(item) !== 0) : Number(item);
    }
  };
  visit(value, 0);
  return values;
}

/** A tensor of a number, a boolean, a string or nested arrays of them. */
export function makeTensor<T extends Tensor>(
  value: unknown,
  shape?: number[] | null,
  dtype?: DataType | null,
): T {
  if (!isList(value) && !['number', 'boolean', 'string'].includes(typeof value)) {
    fail(`a tensor needs a number, a boolean, a string or an array of them, but got ${typeof value}.`);
  }
  dtype = checkDataType(dtype ?? inferDataType(value));
  if (dtype === 'complex64') fail('make a complex64 tensor with complex(real, imag).');
  state.checkValues?.(value, dtype);
  const found = inferShape(value, dtype);
  // Flat values fit any shape of their size. Nested ones must agree with it on all but their last axis.
  const agrees = (length: number, axis: number): boolean =>
    axis === found.length - 1 || length === shape?.[axis];
  if (shape && (checkShape(shape) !== checkShape(found) || !found.every(agrees))) {
    fail(`values of shape ${showShape(found)} do not fit the shape ${showShape(shape)}.`);
  }
  return tensorOf(flattenValues(value, found, dtype), shape ?? found, dtype);
}

/**
 * An op's argument as a tensor. With a dtype, plain numbers are read as that dtype and a tensor of any other
 * is refused. Which dtypes a kernel takes at all is its contract's business.
 */
export function toTensor<T extends Tensor>(value: T | TensorLike, name: string, dtype?: DataType): T {
  let tensor = copyIfForeign(value) as T;
  if (!isAnyTensor(value)) {
    if (value == null || (typeof value === 'object' && !isList(value))) {
      fail(
        `the argument '${name}' must be a tensor or an array, but got ${value && value.constructor?.name}.`,
      );
    }
    const found = inferDataType(value);
    tensor = makeTensor(value, null, found === 'string' || dtype === 'complex64' ? found : (dtype ?? found));
  }
  if (tensor.isDisposed) fail(`the argument '${name}' is disposed.`);
  if (dtype && tensor.dtype !== dtype)
    fail(`the argument '${name}' must be ${dtype}, but is ${tensor.dtype}.`);
  return tensor;
}

/** An op's list argument as tensors. */
export function toTensors<T extends Tensor>(
  values: readonly (T | TensorLike)[],
  name: string,
  dtype?: DataType,
): T[] {
  if (!Array.isArray(values)) fail(`the argument '${name}' must be a list of tensors.`);
  return values.map((value, index) => toTensor<T>(value, `${name}[${index}]`, dtype));
}

/** The tensor itself if it has that dtype, and otherwise a cast of it. For use inside a scope. */
export function asDataType<T extends Tensor>(x: T, dtype: DataType): T {
  return x.dtype === dtype ? x : x.cast(dtype);
}

/** The two arguments of a binary op, as tensors of the dtype that holds both. */
export function toMatchingTensors(a: Tensor | TensorLike, b: Tensor | TensorLike): {a: Tensor; b: Tensor} {
  const left = toTensor(a, 'a');
  const right = toTensor(b, 'b');
  if ((left.dtype === 'string') !== (right.dtype === 'string')) {
    fail(`${left.dtype} and ${right.dtype} tensors cannot be combined.`);
  }
  const dtype = upcastType(left.dtype, right.dtype);
  return {a: asDataType(left, dtype), b: asDataType(right, dtype)};
}
