// The gradients of the kernels of sparse and ragged tensors.
import type {Attributes} from '../core/contract.js';
import {gradient} from '../core/gradient-registry.js';
import {runKernel, type Tensor} from '../core/tensor.js';
import type {Tensor1D} from '../core/types.js';
import {RaggedGather, RaggedTensorToTensor} from '../contracts/ragged.js';
import {SparseFillEmptyRows, SparseSegmentMean, SparseSegmentSum} from '../contracts/sparse.js';
import {divNoNan} from '../ops/arithmetic.js';
import {fill} from '../ops/filling.js';
import {gather} from '../ops/gathering.js';
import {unsortedSegmentSum} from '../ops/segments.js';
import {range} from '../ops/sequences.js';
import {slice} from '../ops/slicing.js';

type Call = {inputs: Record<string, Tensor>; attrs: Attributes};

/**
 * The derivative by one input of an output that only copies elements. The kernel runs again on the positions of that
 * input's elements, which shows where each went; those of `other` all get one position, past the end.
 */
function copiedFrom(
  kernelName: string,
  name: string,
  other: string | undefined,
  output: number,
): (dy: Tensor | Tensor[], call: Call) => Tensor {
  return (dy, {inputs, attrs}) => {
    const {shape, size} = inputs[name];
    const labelled = {...inputs, [name]: range(0, size, 1, 'int32').reshape(shape)};
    if (other) labelled[other] = fill(inputs[other].shape, size, 'int32');
    const [sources, flow] = [runKernel(kernelName, labelled, attrs), dy].map((all) =>
      ([all].flat().at(output) as Tensor).flatten(),
    );
    return slice(unsortedSegmentSum(flow, sources, size + 1), 0, size).reshape(shape);
  };
}

export const sparseFillEmptyRowsGradient = gradient(SparseFillEmptyRows, {
  values: copiedFrom(SparseFillEmptyRows.name, 'values', 'defaultValue', 1),
  defaultValue: copiedFrom(SparseFillEmptyRows.name, 'defaultValue', 'values', 1),
});

export const raggedGatherGradient = gradient(RaggedGather, {
  paramsDenseValues: copiedFrom(RaggedGather.name, 'paramsDenseValues', undefined, -1),
});

export const raggedTensorToTensorGradient = gradient(RaggedTensorToTensor, {
  values: copiedFrom(RaggedTensorToTensor.name, 'values', 'defaultValue', 0),
  defaultValue: copiedFrom(RaggedTensorToTensor.name, 'defaultValue', 'values', 0),
});

function spreadSegments(dy: Tensor, {inputs: {data, indices, segmentIds}}: Call): Tensor {
  return unsortedSegmentSum(gather(dy, segmentIds), indices as Tensor1D, data.shape[0]);
}

export const sparseSegmentSumGradient = gradient(SparseSegmentSum, {data: spreadSegments});

export const sparseSegmentMeanGradient = gradient(SparseSegmentMean, {
  data(dy, call) {
    const {segmentIds} = call.inputs;
    const counts = unsortedSegmentSum(fill(segmentIds.shape, 1), segmentIds as Tensor1D, dy.shape[0]);
    return spreadSegments(
      divNoNan(dy, counts.reshape(dy.shape.map((length, axis) => (axis === 0 ? length : 1)))),
      call,
    );
  },
});
