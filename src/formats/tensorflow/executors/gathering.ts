import type {Scalar} from '../../../core/types.js';
import {gather, gatherND, scatterND, sparseToDense, tensorScatterUpdate} from '../../../ops/gathering.js';
import {ignoring, reading} from '../executor.js';
import {number, numbers} from '../../../graph/values.js';

/** An index out of range is an error here. */
const STRICT = ['bad_indices_policy=DEFAULT', 'bad_indices_policy=ERROR'];

export const Gather = ignoring(['validate_indices'], ([x, indices]) => gather(x, indices.cast('int32')));

export const GatherV2 = reading([2], ([x, indices, axis], {batch_dims = 0}) =>
  gather(x, indices.cast('int32'), number(axis), batch_dims),
);

export const GatherNd = ignoring(STRICT, ([x, indices]) => gatherND(x, indices));
export const ScatterNd = ignoring(
  STRICT,
  reading([2], ([indices, updates, shape]) => scatterND(indices, updates, numbers(shape))),
);
export const TensorScatterUpdate = ignoring(STRICT, ([x, indices, updates]) =>
  tensorScatterUpdate(x, indices, updates),
);

export const SparseToDense = ignoring(
  ['validate_indices'],
  reading([1], ([indices, shape, values, otherwise]) =>
    sparseToDense(indices, values, numbers(shape), otherwise.cast(values.dtype) as Scalar),
  ),
);
