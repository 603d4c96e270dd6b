// Beside its handle, an array has a flow: a scalar that passes from node to node to put them in order.
import {scalar, tensor1d} from '../../../ops/creation.js';
import {eager, ignoring} from '../executor.js';
import {addResource, handleTensor, resourceOf} from '../../../graph/resources/handles.js';
import {rowsAt, splitRows, TensorArray} from '../../../graph/resources/sequence.js';
import {number, numbers} from '../../../graph/values.js';

export const TensorArrayV3 = ignoring(
  ['clear_after_read', 'identical_element_shapes', 'tensor_array_name'],
  eager([0], ([length], {dtype, element_shape, dynamic_size}, run) => {
    const array = new TensorArray(dtype, element_shape, number(length), dynamic_size);
    return [handleTensor(addResource(run.resources, array)), scalar(0)];
  }),
);

export const TensorArrayWriteV3 = eager([0, 1], ([handle, index, value], _, run) => {
  resourceOf(handle, TensorArray, run).write(number(index), value);
  return scalar(0);
});

export const TensorArrayScatterV3 = eager([0, 1], ([handle, indices, value], _, run) => {
  const array = resourceOf(handle, TensorArray, run);
  for (const [index, row] of rowsAt(numbers(indices), value)) array.write(index, row);
  return scalar(0);
});

export const TensorArraySplitV3 = eager([0, 2], ([handle, value, lengths], _, run) => {
  const array = resourceOf(handle, TensorArray, run);
  splitRows(value, numbers(lengths)).forEach((piece, index) => array.write(index, piece));
  return scalar(0);
});

export const TensorArrayReadV3 = eager([0, 1], ([handle, index], _, run) =>
  resourceOf(handle, TensorArray, run).read(number(index)),
);

export const TensorArrayGatherV3 = eager([0, 1], ([handle, indices], {element_shape}, run) =>
  resourceOf(handle, TensorArray, run).gather(numbers(indices), element_shape),
);

export const TensorArrayConcatV3 = eager([0], ([handle], {element_shape_except0: rest}, run) => {
  const [joined, lengths] = resourceOf(handle, TensorArray, run).concat(rest && [-1, ...rest]);
  return [joined, tensor1d(lengths, 'int32')];
});

export const TensorArraySizeV3 = eager([0], ([handle], _, run) =>
  scalar(resourceOf(handle, TensorArray, run).items.length, 'int32'),
);

export const TensorArrayCloseV3 = eager([0], ([handle], _, run) => {
  resourceOf(handle, TensorArray, run).dispose();
  return handle;
});
