// Reads .npy, .json, PNG and JPEG files as tensors that fit an input.
import {readFile} from 'node:fs/promises';
import {fail, messageOf} from '../core/errors.js';
import {scoped} from '../core/scopes.js';
import type {Tensor} from '../core/tensor.js';
import type {Tensor3D, TensorLike} from '../core/types.js';
import {decodeImage} from '../node/images/decode.js';
import {tensor} from '../ops/creation.js';
import {transpose} from '../ops/movement.js';
import {imageAsInput, type Wanted} from './portable/inputs.js';

async function decodeNpy(bytes: Buffer, {dtype}: Wanted): Promise<Tensor> {
  const {parse} = await import('npyjs');
  const {data, shape, fortranOrder} = parse(new Uint8Array(bytes).buffer);
  const values = Array.from(data as Float32Array, (value) => (dtype === 'string' ? value : Number(value)));
  return fortranOrder ? transpose(tensor(values, shape.reverse(), dtype)) : tensor(values, shape, dtype);
}

/** Nested lists, or `{shape, data}` as `tenon run` writes it. */
function decodeJSON(bytes: Buffer, {dtype}: Wanted): Tensor {
  const json = JSON.parse(bytes.toString().replace(/^\uFEFF/, ''), (_, value) =>
    dtype !== 'string' && /^(NaN|-?Infinity)$/.test(typeof value === 'string' ? value : '')
      ? Number(value)
      : value,
  ) as {data?: TensorLike; shape?: number[]} | null;
  const values = json?.data ?? (json as TensorLike);
  const kinds = dtype === 'string' ? ['string'] : ['number', 'boolean'];
  if (![values as unknown].flat(Infinity).every((value) => kinds.includes(typeof value))) {
    fail(`it must hold ${kinds[0]}s, in nested lists or as {"shape": [...], "data": [...]}.`);
  }
  return tensor(values, json?.shape, dtype);
}

async function decode(file: string, wanted: Wanted): Promise<Tensor> {
  const bytes = await readFile(file);
  const start = bytes.toString('latin1', 0, 6);
  if (['\x89PNG', '\xff\xd8', 'GIF8', 'BM'].some((magic) => start.startsWith(magic))) {
    return scoped(() => imageAsInput(decodeImage(bytes, 4, 'int32', false) as Tensor3D, wanted));
  }
  if (start === '\x93NUMPY') return decodeNpy(bytes, wanted);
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
