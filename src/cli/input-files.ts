// Reads .npy, .json, PNG and JPEG files as tensors that fit an input.
import {readFile} from 'node:fs/promises';
import {fail, messageOf} from '../core/errors.js';
import {scoped} from '../core/scopes.js';
import {type Tensor, tensorOf} from '../core/tensor.js';
import type {Tensor3D, TensorLike} from '../core/types.js';
import {decodeImage} from '../node/images/decode.js';
import {tensor} from '../ops/creation.js';
import {transpose} from '../ops/movement.js';
import {NPY_MAGIC, readNpy} from './npy.js';
import {imageAsInput, type Wanted} from './portable/inputs.js';

/** Refuses a number that the input would get as another. */
function checkNumbers(values: ArrayLike<unknown>, {dtype}: Wanted): void {
  for (let index = 0; dtype === 'int32' && index < values.length; index++) {
    const value = Number(values[index]);
    if ((value | 0) !== value) fail(`it holds ${values[index]}, but the input takes int32.`);
  }
}

function decodeNpy(bytes: Buffer, wanted: Wanted): Tensor {
  const {dtype} = wanted;
  const {shape, values, isTransposed, isComplex} = readNpy(bytes);
  const kind = Array.isArray(values) ? 'string' : isComplex ? 'complex64' : 'real';
  if (kind !== (dtype === 'string' || dtype === 'complex64' ? dtype : 'real'))
    fail(`it holds ${kind} values, but the input takes ${dtype}.`);
  checkNumbers(values, wanted);
  const convert = (value: number | bigint): number => Number(dtype === 'bool' ? Number(value) !== 0 : value);
  const type = dtype === 'int32' ? Int32Array : dtype === 'bool' ? Uint8Array : Float32Array;
  const data = Array.isArray(values) ? values : (type as typeof Float32Array).from(values, convert);
  return isTransposed ? transpose(tensorOf(data, shape.toReversed(), dtype)) : tensorOf(data, shape, dtype);
}

/** Nested lists, or `{shape, data}` as `tenon run` writes it. */
function decodeJSON(bytes: Buffer, wanted: Wanted): Tensor {
  const {dtype} = wanted;
  const json = JSON.parse(bytes.toString().replace(/^\uFEFF/, ''), (_, value) =>
    dtype !== 'string' && /^(NaN|-?Infinity)$/.test(typeof value === 'string' ? value : '')
      ? Number(value)
      : value,
  ) as {data?: TensorLike; shape?: number[]} | null;
  const values = json?.data ?? (json as TensorLike);
  const kinds = dtype === 'string' ? ['string'] : ['number', 'boolean'];
  const flat = [values as unknown].flat(Infinity);
  if (!flat.every((value) => kinds.includes(typeof value))) {
    fail(`it must hold ${kinds[0]}s, in nested lists or as {"shape": [...], "data": [...]}.`);
  }
  checkNumbers(flat, wanted);
  return tensor(values, json?.shape, dtype);
}

async function decode(file: string, wanted: Wanted): Promise<Tensor> {
  const bytes = await readFile(file);
  const start = bytes.toString('latin1', 0, 6);
  if (['\x89PNG', '\xff\xd8', 'GIF8', 'BM'].some((magic) => start.startsWith(magic))) {
    return scoped(() => imageAsInput(decodeImage(bytes, 4, 'int32', false) as Tensor3D, wanted));
  }
  if (start === NPY_MAGIC) return decodeNpy(bytes, wanted);
  if (start.startsWith('PK')) fail('it is an archive. Unzip a .npz, and give each input its .npy file.');
  if (/\.json$/i.test(file)) return decodeJSON(bytes, wanted);
  return fail('it is not a .npy, .json, PNG or JPEG file.');
}

/** A file as a tensor for an input. One that lacks only the batch axis gets it. */
export async function readInput(file: string, wanted: Wanted): Promise<Tensor> {
  try {
    const read = await decode(file, wanted);
    const {shape} = wanted;
    const lacksBatch =
      shape?.length === read.rank + 1 &&
      [1, ...read.shape].every((length, axis) => [length, -1].includes(shape[axis]));
    return lacksBatch ? read.reshape([1, ...read.shape]) : read;
  } catch (error) {
    const reason =
      (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file.' : messageOf(error);
    return fail(`cannot read ${file} for the input '${wanted.name}': ${reason}`);
  }
}
