import {lowestValue} from '../../../contracts/pooling.js';
import {sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Scalar} from '../../../core/types.js';
import {number, numbers} from '../../../graph/values.js';
import {add, maximum, minimum, sub} from '../../../ops/arithmetic.js';
import {gather, gatherND, scatterND, sparseToDense, tensorScatterUpdate} from '../../../ops/gathering.js';
import {concat} from '../../../ops/joining.js';
import {range} from '../../../ops/sequences.js';
import {eager, ignoring, reading} from '../executor.js';
import {wrapping} from '../narrow-types.js';
import {type Fold, foldSegments, rowsBySegment, rowsOf} from '../segments.js';

/** An index out of range is an error here. */
const STRICT = ['bad_indices_policy=DEFAULT', 'bad_indices_policy=ERROR'];

export const Gather = ignoring(['validate_indices'], ([x, indices]) => gather(x, indices.cast('int32')));

export const GatherV2 = reading([2], ([x, indices, axis], {batch_dims = 0}) =>
  gather(x, indices.cast('int32'), number(axis), batch_dims),
);

export const GatherNd = ignoring(STRICT, ([x, indices]) => gatherND(x, indices));
export const ScatterNd = ignoring(
  STRICT,
  reading(
    [2],
    wrapping(([indices, updates, shape]) => scatterND(indices, updates, numbers(shape))),
  ),
);
export const TensorScatterUpdate = ignoring(STRICT, ([x, indices, updates]) =>
  tensorScatterUpdate(x, indices, updates),
);
export const TensorScatterAdd = ignoring(
  STRICT,
  wrapping(([x, indices, updates]) => add(x, scatterND(indices, updates, x.shape))),
);
export const TensorScatterSub = ignoring(
  STRICT,
  wrapping(([x, indices, updates]) => sub(x, scatterND(indices, updates, x.shape))),
);

/** Joins each row of `x` with the updates that are aimed at it. */
function scatterWith([x, indices, updates]: Tensor[], fold: Fold): Tensor {
  const grid = x.shape.slice(0, indices.shape.at(-1));
  const rows = range(0, sizeOf(grid), 1, 'int32').reshape(grid);
  const targets = gatherND(rows, indices);
  const segments = rowsBySegment([...numbers(rows), ...numbers(targets)], rows.size);
  return foldSegments(concat([rowsOf(x, rows), rowsOf(updates, targets)]), segments, fold).reshape(x.shape);
}

export const TensorScatterMax = ignoring(
  STRICT,
  eager([1], (inputs) => scatterWith(inputs, {join: maximum, neutral: lowestValue(inputs[0].dtype)})),
);
export const TensorScatterMin = ignoring(
  STRICT,
  eager([1], (inputs) => scatterWith(inputs, {join: minimum, neutral: -1 - lowestValue(inputs[0].dtype)})),
);

export const SparseToDense = ignoring(
  ['validate_indices'],
  reading([1], ([indices, shape, values, otherwise]) =>
    sparseToDense(indices, values, numbers(shape), otherwise.cast(values.dtype) as Scalar),
  ),
);
