import type {DataType} from '../../../core/dtypes.js';
import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {scalar, tensor1d} from '../../../ops/creation.js';
import {unstack} from '../../../ops/slicing.js';
import {eager, type Executor, type Run} from '../executor.js';
import {addResource, handleTensor, resourceOf} from '../../../graph/resources/handles.js';
import {type PartialShape, rowsAt, splitRows, TensorList} from '../../../graph/resources/sequence.js';
import {number, numbers} from '../../../graph/values.js';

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
  const list = new TensorList(dtype, partialShape(shape), length);
  const handle = handleOf(list, run);
  for (const [index, element] of elements) list.initialize(index, element);
  return handle;
}

export const EmptyTensorList = eager([0], ([shape], {element_dtype}, run) =>
  makeList(run, element_dtype, shape, 0),
);

export const TensorListReserve = eager([0, 1], ([shape, length], {element_dtype}, run) =>
  makeList(run, element_dtype, shape, Math.max(0, number(length))),
);

export const TensorListFromTensor = eager([1], ([x, shape], _, run) =>
  makeList(run, x.dtype, shape, x.shape[0], unstack(x).entries()),
);

export const TensorListSplit = eager([1, 2], ([x, shape, lengths], _, run) =>
  makeList(run, x.dtype, shape, lengths.size, splitRows(x, numbers(lengths)).entries()),
);

export const TensorListScatterV2 = eager([1, 2, 3], ([x, indices, shape, length], _, run) => {
  const places = numbers(indices);
  const given = length ? number(length) : -1;
  const size = given < 0 ? places.reduce((end, index) => Math.max(end, index + 1), 0) : given;
  return makeList(run, x.dtype, shape, size, rowsAt(places, x));
});

export const TensorListScatter: Executor = TensorListScatterV2;

export const TensorListSetItem = eager(
  [0, 1],
  ([handle, index, item], {resize_if_index_out_of_bounds}, run) => {
    const [list, at] = [resourceOf(handle, TensorList, run), number(index)];
    const length = Math.max(list.items.length, resize_if_index_out_of_bounds ? at + 1 : 0);
    return handleOf(list.changed(length, at, item), run);
  },
);

export const TensorListPushBack = eager([0], ([handle, item], _, run) => {
  const list = resourceOf(handle, TensorList, run);
  const {length} = list.items;
  return handleOf(list.changed(length + 1, length, item), run);
});

export const TensorListPopBack = eager([0, 1], ([handle, shape], _, run) => {
  const list = resourceOf(handle, TensorList, run);
  const last = list.items.length - 1;
  const item = list.read(last, partialShape(shape));
  return [handleOf(list.changed(last, last), run), item];
});

export const TensorListResize = eager([0, 1], ([handle, length], _, run) =>
  handleOf(resourceOf(handle, TensorList, run).resized(number(length)), run),
);

export const TensorListGetItem = eager([0, 1, 2], ([handle, index, shape], _, run) =>
  resourceOf(handle, TensorList, run).read(number(index), partialShape(shape)),
);

export const TensorListGather = eager([0, 1, 2], ([handle, indices, shape], _, run) =>
  resourceOf(handle, TensorList, run).gather(numbers(indices), partialShape(shape)),
);

export const TensorListStack = eager([0, 1], ([handle, shape], {num_elements = -1}, run) => {
  const list = resourceOf(handle, TensorList, run);
  const {length} = list.items;
  if (num_elements >= 0 && num_elements !== length)
    fail(`the list has ${length} tensors, not ${num_elements}.`);
  return list.gather(undefined, partialShape(shape));
});

export const TensorListConcatV2 = eager([0, 1], ([handle, shape], {element_shape}, run) => {
  const [joined, lengths] = resourceOf(handle, TensorList, run).concat(partialShape(shape) ?? element_shape);
  return [joined, tensor1d(lengths, 'int32')];
});

export const TensorListConcat: Executor = TensorListConcatV2;

export const TensorListLength = eager([0], ([handle], _, run) =>
  scalar(resourceOf(handle, TensorList, run).items.length, 'int32'),
);
