import {gradient} from '../core/gradient-registry.js';
import type {Tensor} from '../core/tensor.js';
import * as contracts from '../contracts/gathering.js';
import {coordinateShape, gatherLayout} from '../contracts/geometry/indexed-rows.js';
import {sub} from '../ops/arithmetic.js';
import {zerosLike} from '../ops/filling.js';
import {gatherND, scatterND, tensorScatterUpdate} from '../ops/gathering.js';
import {sum} from '../ops/reduction.js';
import {stridedSlice} from '../ops/slicing.js';
import {scatterBack} from './indexing/scatter-back.js';

/** The rows of `dy` that a scatter with these indices wrote. */
function written(dy: Tensor, indices: Tensor): Tensor {
  return gatherND(dy, indices.reshape(coordinateShape(indices.shape)));
}

export const gatherV2Gradient = gradient(contracts.GatherV2, {
  x: (dy, {inputs: {x, indices}, attrs}) =>
    scatterBack(dy, indices, gatherLayout(x.shape, indices.shape, attrs)).reshape(x.shape),
});

export const gatherNdGradient = gradient(contracts.GatherNd, {
  // The added axis keeps a single coordinate from being read as a list of indices.
  params: (dy, {inputs: {params, indices}}) =>
    scatterND(indices.reshape([1, ...indices.shape]), dy.reshape([1, ...dy.shape]), params.shape),
});

export const scatterNdGradient = gradient(contracts.ScatterNd, {
  updates: (dy, {inputs}) => written(dy, inputs.indices),
});

export const tensorScatterUpdateGradient = gradient(contracts.TensorScatterUpdate, {
  tensor: (dy, {inputs}) => tensorScatterUpdate(dy, inputs.indices, zerosLike(inputs.updates).cast(dy.dtype)),
  updates: (dy, {inputs}) => written(dy, inputs.indices),
});

export const sparseToDenseGradient = gradient(contracts.SparseToDense, {
  sparseValues(dy, {inputs}) {
    const each = written(dy, inputs.sparseIndices);
    return inputs.sparseValues.rank === 0 ? sum(each) : each;
  },
  defaultValue: (dy, {inputs}) => sub(sum(dy), sum(written(dy, inputs.sparseIndices))),
});

export const oneHotGradient = gradient(contracts.OneHot, {});

export const diagGradient = gradient(contracts.Diag, {
  x: (dy, {inputs: {x}}) => stridedSlice(dy.flatten(), [0], [dy.size], [x.size + 1]).reshape(x.shape),
});
