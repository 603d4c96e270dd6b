import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import {scalar, tensor1d} from '../../ops/creation.js';
import {unstack} from '../../ops/slicing.js';
import type {Executor, Run} from '../executor.js';
import {addResource, handleTensor, resourceOf} from '../resources/handles.js';
import {type PartialShape, rowsAt, splitRows, TensorList} from '../resources/sequence.js';
import {number, numbers, runsEagerly} from '../values.js';

/** The shape that a tensor holds. The scalar -1 is a shape of unknown rank. */
function partialShape(shape: Tensor | undefined): PartialShape {
  return shape?.rank ? numbers(shape) : undefined;
}

function handleOf(list: TensorList, run: Run): Tensor {
  return handleTensor(addResource(run.resources, list));
}

/** Makes a list with these elements at these indices, and gives its handle. */
function makeList(
  run: Run,
  dtype: DataType,
  shape: Tensor,
  length: number,
  elements: Iterable<[number, Tensor]> = [],
): Tensor {
  runsEagerly();
  const list = new TensorList(dtype, partialShape(shape), length);
  const handle = handleOf(list, run);
  for (const [index, element] of elements) list.initialize(index, element);
  return handle;
}

export const EmptyTensorList: Executor = ([shape], {element_dtype}, run) =>
  makeList(run, element_dtype, shape, 0);

export const TensorListReserve: Executor = ([shape, length], {element_dtype}, run) =>
  makeList(run, element_dtype, shape, Math.max(0, number(length)));

export const TensorListFromTensor: Executor = ([x, shape], _, run) =>
  makeList(run, x.dtype, shape, x.shape[0], unstack(x).entries());

export const TensorListSplit: Executor = ([x, shape, lengths], _, run) =>
  makeList(run, x.dtype, shape, lengths.size, splitRows(x, numbers(lengths)).entries());

export const TensorListScatterV2: Executor = ([x, indices, shape, length], _, run) => {
  const places = numbers(indices);
  const given = length ? number(length) : -1;
  const size = given < 0 ? places.reduce((end, index) => Math.max(end, index + 1), 0) : given;
  return makeList(run, x.dtype, shape, size, rowsAt(places, x));
};

export const TensorListScatter: Executor = TensorListScatterV2;

export const TensorListSetItem: Executor = ([handle, index, item], _, run) => {
  const list = resourceOf(handle, TensorList, run);
  return handleOf(list.changed(list.items.length, number(index), item), run);
};

export const TensorListPushBack: Executor = ([handle, item], _, run) => {
  const list = resourceOf(handle, TensorList, run);
  const {length} = list.items;
  return handleOf(list.changed(length + 1, length, item), run);
};

export const TensorListPopBack: Executor = ([handle, shape], _, run) => {
  const list = resourceOf(handle, TensorList, run);
  const last = list.items.length - 1;
  const item = list.read(last, partialShape(shape));
  return [handleOf(list.changed(last, last), run), item];
};

export const TensorListResize: Executor = ([handle, length], _, run) =>
  handleOf(resourceOf(handle, TensorList, run).resized(number(length)), run);

export const TensorListGetItem: Executor = ([handle, index, shape], _, run) =>
  resourceOf(handle, TensorList, run).read(number(index), partialShape(shape));

export const TensorListGather: Executor = ([handle, indices, shape], _, run) =>
  resourceOf(handle, TensorList, run).gather(numbers(indices), partialShape(shape));

export const TensorListStack: Executor = ([handle, shape], {num_elements = -1}, run) => {
  const list = resourceOf(handle, TensorList, run);
  const {length} = list.items;
  if (num_elements >= 0 && num_elements !== length)
    fail(`the list has ${length} tensors, not ${num_elements}.`);
  return list.gather(undefined, partialShape(shape));
};

export const TensorListConcatV2: Executor = ([handle, shape], {element_shape}, run) => {
  const [joined, lengths] = resourceOf(handle, TensorList, run).concat(partialShape(shape) ?? element_shape);
  return [joined, tensor1d(lengths, 'int32')];
};

export const TensorListConcat: Executor = TensorListConcatV2;

export const TensorListLength: Executor = ([handle], _, run) =>
  scalar(resourceOf(handle, TensorList, run).items.length, 'int32');
