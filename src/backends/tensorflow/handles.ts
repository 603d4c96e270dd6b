// Tensors that lie in TensorFlow, and how values get there and back.
import {type BackendValues, type DataType, type TypedArray, zeroValues} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {showShape, sizeOf} from '../../core/shapes.js';
import {cApi, type Pointer} from './library/c-api.js';

/** A `TFE_TensorHandle`. */
export type Handle = Pointer;

/** TensorFlow's number for each dtype. */
export const TYPE_CODES: Record<DataType, number> = {float32: 1, int32: 3, string: 7, complex64: 8, bool: 10};

/** The size of a `TF_TString`. */
const STRING_BYTES = 24;

export function shapeOf(handle: Handle): number[] {
  const api = cApi();
  const shape = new Array<number>(api.TFE_TensorHandleNumDims(handle));
  for (let axis = 0; axis < shape.length; axis++) shape[axis] = api.TFE_TensorHandleDim(handle, axis);
  return shape;
}

export function deleteHandle(handle: Handle): void {
  cApi().TFE_DeleteTensorHandle(handle);
}

/** A handle for a `TF_Tensor`, which it takes over. */
export function handleOf(tensor: Pointer): Handle {
  try {
    return cApi().TFE_NewTensorHandle(tensor);
  } finally {
    cApi().TF_DeleteTensor(tensor);
  }
}

function stringCells(tensor: Pointer, count: number): Pointer[] {
  const start = cApi().TF_TensorData(tensor);
  return Array.from({length: count}, (_, index) => start + BigInt(index * STRING_BYTES));
}

/** A new `TF_Tensor` of a copy of the values. One of strings must be freed with `deleteTensor`. */
export function newTensor(values: BackendValues, shape: number[], dtype: DataType): Pointer {
  const api = cApi();
  const length = Array.isArray(values) ? values.length * STRING_BYTES : values.byteLength;
  const tensor = api.TF_AllocateTensor(
    TYPE_CODES[dtype],
    BigInt64Array.from(shape, BigInt),
    shape.length,
    length,
  );
  const data = tensor && api.TF_TensorData(tensor);
  if (!tensor || (length > 0 && !data)) fail(`there is no room for a tensor of shape ${showShape(shape)}.`);
  if (Array.isArray(values)) {
    stringCells(tensor, values.length).forEach((cell, index) => {
      api.TF_StringInit(cell);
      api.TF_StringCopy(cell, values[index], values[index].length);
    });
  } else api.memcpy(data, values, length);
  return tensor;
}

/** Frees a `TF_Tensor`, and the given number of strings that `newTensor` has put in it. */
export function deleteTensor(tensor: Pointer, strings = 0): void {
  if (strings > 0) for (const cell of stringCells(tensor, strings)) cApi().TF_StringDealloc(cell);
  cApi().TF_DeleteTensor(tensor);
}

/** A new handle of a copy of numbers. */
export function upload(values: TypedArray, shape: number[], dtype: DataType): Handle {
  return handleOf(newTensor(values, shape, dtype));
}

/** A copy of a handle's values. */
export function download(handle: Handle, dtype: DataType): BackendValues {
  const api = cApi();
  const values = zeroValues(dtype, sizeOf(shapeOf(handle)));
  const tensor = api.TFE_TensorHandleResolve(handle);
  try {
    if (Array.isArray(values)) {
      return stringCells(tensor, values.length).map((cell) => {
        const text = new Uint8Array(api.TF_StringGetSize(cell));
        api.memcpy(text, api.TF_StringGetDataPointer(cell), text.length);
        return text;
      });
    }
    api.memcpy(values, api.TF_TensorData(tensor), Math.min(values.byteLength, api.TF_TensorByteSize(tensor)));
    return values;
  } finally {
    deleteTensor(tensor);
  }
}
