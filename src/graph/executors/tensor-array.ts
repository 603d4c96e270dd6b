// Beside its handle, an array has a flow: a scalar that passes from node to node to put them in order.
import {scalar, tensor1d} from '../../ops/creation.js';
import type {Executor} from '../executor.js';
import {addResource, handleTensor, resourceOf} from '../resources/handles.js';
import {rowsAt, splitRows, TensorArray} from '../resources/sequence.js';
import {number, numbers, runsEagerly} from '../values.js';

export const TensorArrayV3: Executor = ([length], {dtype, element_shape, dynamic_size}, run) => {
  runsEagerly();
  const array = new TensorArray(dtype, element_shape, number(length), dynamic_size);
  return [handleTensor(addResource(run.resources, array)), scalar(0)];
};

export const TensorArrayWriteV3: Executor = ([handle, index, value], _, run) => {
  resourceOf(handle, TensorArray, run).write(number(index), value);
  return scalar(0);
};

export const TensorArrayScatterV3: Executor = ([handle, indices, value], _, run) => {
  const array = resourceOf(handle, TensorArray, run);
  for (const [index, row] of rowsAt(numbers(indices), value)) array.write(index, row);
  return scalar(0);
};

export const TensorArraySplitV3: Executor = ([handle, value, lengths], _, run) => {
  const array = resourceOf(handle, TensorArray, run);
  splitRows(value, numbers(lengths)).forEach((piece, index) => array.write(index, piece));
  return scalar(0);
};

export const TensorArrayReadV3: Executor = ([handle, index], _, run) =>
  resourceOf(handle, TensorArray, run).read(number(index));

export const TensorArrayGatherV3: Executor = ([handle, indices], {element_shape}, run) =>
  resourceOf(handle, TensorArray, run).gather(numbers(indices), element_shape);

export const TensorArrayConcatV3: Executor = ([handle], _, run) => {
  const [joined, lengths] = resourceOf(handle, TensorArray, run).concat();
  return [joined, tensor1d(lengths, 'int32')];
};

export const TensorArraySizeV3: Executor = ([handle], _, run) =>
  scalar(resourceOf(handle, TensorArray, run).items.length, 'int32');

export const TensorArrayCloseV3: Executor = ([handle], _, run) => {
  resourceOf(handle, TensorArray, run).dispose();
  return handle;
};
