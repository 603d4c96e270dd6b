import type {Scalar} from '../../core/types.js';
import {gather, gatherND, scatterND, sparseToDense, tensorScatterUpdate} from '../../ops/gathering.js';
import type {Executor} from '../executor.js';
import {number, numbers} from '../values.js';

export const Gather: Executor = ([x, indices]) => gather(x, indices.cast('int32'));

export const GatherV2: Executor = ([x, indices, axis], {batch_dims = 0}) =>
  gather(x, indices.cast('int32'), number(axis), batch_dims);

export const GatherNd: Executor = ([x, indices]) => gatherND(x, indices);
export const ScatterNd: Executor = ([indices, updates, shape]) => scatterND(indices, updates, numbers(shape));
export const TensorScatterUpdate: Executor = ([x, indices, updates]) =>
  tensorScatterUpdate(x, indices, updates);

export const SparseToDense: Executor = ([indices, shape, values, otherwise]) =>
  sparseToDense(indices, values, numbers(shape), otherwise.cast(values.dtype) as Scalar);
