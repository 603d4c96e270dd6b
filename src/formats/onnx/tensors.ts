// From a tensor in a file to its values in one of Tenon's dtypes.
import {type BackendValues, zeroValues} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {checkShape, showShape, sizeOf, stridesOf} from '../../core/shapes.js';
import {type Tensor, tensorOf} from '../../core/tensor.js';
import {CompositeArrayBuffer} from '../../io/composite-array-buffer.js';
import {refuseImpostor} from '../../io/impostors.js';
import {weightTensor} from '../../io/weights/decode.js';
import {fromBytes, saturated, storedValues} from '../../io/weights/elements.js';
import {bitsOf, dtypeOf, type ElementType, elementType} from './element-types.js';
import type {SparseTensorProto, TensorProto} from './schema.js';

/** A tensor whose size has been checked against the file, and whose values are decoded when asked for. */
export interface StoredTensor {
  type: ElementType;
  shape: number[];
  values(): BackendValues;
  /** Set where its bytes lie in a file. */
  bytes?: Uint8Array;
}

export type DataFiles = Record<string, ArrayBuffer>;

const EXTERNAL = 1;

function externalEntry({externalData = []}: TensorProto, name: string): string | undefined {
  return externalData.find(({key}) => key === name)?.value;
}

/** The path of the data file that holds a tensor's values, if one does. */
export function locationOf(tensor: TensorProto): string | undefined {
  if (tensor.dataLocation !== EXTERNAL) return undefined;
  return externalEntry(tensor, 'location') || fail(`the tensor '${tensor.name}' names no data file.`);
}

function externalBytes(tensor: TensorProto, path: string, needed: number, files: DataFiles): Uint8Array {
  const file = new Uint8Array(
    Object.hasOwn(files, path) ? files[path] : fail(`the data file ${path} is missing.`),
  );
  refuseImpostor(path, file, 'weights');
  const offset = Number(externalEntry(tensor, 'offset') ?? 0);
  const end = offset + (Number(externalEntry(tensor, 'length') ?? 0) || needed);
  if (!(Number.isInteger(offset) && offset >= 0 && end >= offset && end <= file.length)) {
    fail(
      `the data file ${path} is truncated or of another model: it has ${file.length} bytes, but the tensor ` +
        `'${tensor.name}' lies from ${offset} to ${end}.`,
    );
  }
  return file.subarray(offset, end);
}

function joined(runs: Uint8Array[]): Uint8Array {
  const whole = new CompositeArrayBuffer(runs);
  return whole.view(0, whole.byteLength);
}

export function readTensor(tensor: TensorProto, files: DataFiles = {}): StoredTensor {
  const {name = '', dims: shape = [], rawData, runs, strings = []} = tensor;
  const type = elementType(tensor.dataType);
  const dtype = dtypeOf(type);
  const bits = bitsOf(type);
  const size = shape.reduce((product, length) => product * length, 1);
  const checked = (
    found: number,
    needed: number,
    unit: string,
    values: () => BackendValues,
  ): StoredTensor => {
    if (found !== needed)
      fail(
        `the tensor '${name}' (${type} ${showShape(shape)}) needs ${needed} ${unit}, but the file has ${found}.`,
      );
    checkShape(shape, dtype);
    return {type, shape, values};
  };
  if (type === 'string')
    return checked(strings.length, size, 'strings', () => strings.map((text) => text.slice()));
  const length = Math.ceil((size * bits) / 8);
  const path = locationOf(tensor);
  const bytes = path ? externalBytes(tensor, path, length, files) : (rawData ?? (runs && joined(runs)));
  if (bytes) return {...checked(bytes.length, length, 'bytes', () => fromBytes(type, bytes, size)), bytes};

  // The reader takes every number for signed.
  const integers = tensor.unsigned?.map((value) => (value < 0 ? Infinity : value)) ?? tensor.integers ?? [];
  if (dtype === 'float32' && bits > 16) return checked(0, length, 'bytes', () => new Float32Array(0));
  return checked(integers.length, bits < 8 ? length : size, 'values', () =>
    bits > 16
      ? Int32Array.from(integers, saturated)
      : fromBytes(
          type,
          new Uint8Array((bits > 8 ? new Uint16Array(integers) : new Uint8Array(integers)).buffer),
          size,
        ),
  );
}

export function readSparseTensor(
  {values = {}, indices = {}, dims: shape = []}: SparseTensorProto,
  files: DataFiles,
): StoredTensor {
  const [stored, places] = [readTensor(values, files), readTensor(indices, files)];
  const size = checkShape(shape, dtypeOf(stored.type));
  // An index is either flat or a row of coordinates.
  const [lengths, strides] = places.shape.length > 1 ? [shape, stridesOf(shape)] : [[size], [1]];
  const densified = (): BackendValues => {
    const [dense, at] = [zeroValues(dtypeOf(stored.type), size), places.values() as Int32Array];
    const given = stored.values();
    if (
      at.length !== given.length * lengths.length ||
      at.some((index, i) => index < 0 || index >= lengths[i % lengths.length])
    )
      fail(`the indices of the sparse tensor '${values.name}' do not fit its shape ${showShape(shape)}.`);
    for (let row = 0; row < given.length; row++)
      dense[strides.reduce((sum, stride, axis) => sum + stride * at[row * strides.length + axis], 0)] =
        given[row];
    return dense;
  };
  return {type: stored.type, shape, values: densified};
}

/** A tensor of a stored one's values, which stay in their file if they can. */
export function toTensor({type, shape, values, bytes}: StoredTensor): Tensor {
  const given = bytes ? storedValues(type, bytes, sizeOf(shape)) : values();
  return Array.isArray(given) ? tensorOf(given, shape, 'string') : weightTensor(given, shape, dtypeOf(type));
}
