import {checkCount} from '../../contracts/checks.js';
import {fail} from '../../core/errors.js';
import {copyIfForeign, isAnyTensor, type Tensor} from '../../core/tensor.js';
import type {NamedTensorMap} from '../../core/types.js';
import {slice} from '../../ops/slicing.js';
import {fits, listOf, type Shape, show} from '../engine/types.js';

/** One tensor for each input or output of a model: alone, in order, or by name. */
export type Tensors = Tensor | Tensor[] | NamedTensorMap;

export const DEFAULT_BATCH_SIZE = 32;

/** The tensors for some names, in their order. Call it in a scope. */
export function inOrder(data: Tensors, names: string[], role: string): Tensor[] {
  const isNamed = data != null && typeof data === 'object' && !isAnyTensor(data) && !('length' in data);
  const list = isNamed
    ? names.map(
        (name) =>
          (data as NamedTensorMap)[name] ??
          fail(`There is no ${role} '${name}' among ${show(Object.keys(data))}.`),
      )
    : listOf(data as Tensor | Tensor[]);
  if (!list.every(isAnyTensor)) fail(`Each ${role} of a model must be a tensor.`);
  if (list.length !== names.length)
    fail(`The model needs a tensor for each ${role} of ${show(names)}, but got ${list.length}.`);
  for (const tensor of list) tensor.throwIfDisposed();
  return list.map(copyIfForeign);
}

/** A tensor that has the wanted shape in all but the batch's length. A vector stands for a column. */
export function shaped(x: Tensor, wanted: Shape, label: string): Tensor {
  const result = x.rank === 1 && wanted.length === 2 ? x.reshape([x.size, 1]) : x;
  if (fits(result.shape, wanted.with(0, null))) return result;
  const hint = fits(x.shape, wanted.slice(1))
    ? ' A single example needs a batch axis too: use expandDims.'
    : '';
  return fail(`The ${label} must have shape ${show(wanted)}, but has ${show(x.shape)}.${hint}`);
}

/** A model's inputs, checked. Call it in a scope. */
export function inputsFor(model: {inputNames: string[]; feedInputShapes: Shape[]}, data: Tensors): Tensor[] {
  const {inputNames: names, feedInputShapes: shapes} = model;
  return inOrder(data, names, 'input').map((x, index) => shaped(x, shapes[index], `input '${names[index]}'`));
}

/** The number of examples, which all the tensors must share. */
export function countExamples(tensors: Tensor[]): number {
  const counts = tensors.map(({shape}) => shape[0]);
  if (counts.some((count) => count !== counts[0]))
    fail(`The tensors must have one number of examples, but have ${counts.join(', ')}.`);
  return counts[0];
}

/** The start and length of each batch. */
export function batchesOf(count: number, batchSize: number): [start: number, length: number][] {
  checkCount(batchSize, 'batchSize', 1);
  return Array.from({length: Math.ceil(count / batchSize)}, (_, index) => [
    index * batchSize,
    Math.min(batchSize, count - index * batchSize),
  ]);
}

export function rowsOf(x: Tensor, start: number, length: number): Tensor {
  return length === x.shape[0] ? x.clone() : slice(x, start, length);
}
