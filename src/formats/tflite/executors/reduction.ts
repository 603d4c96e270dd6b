import {parseAxis} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {numbers} from '../../../graph/values.js';
import {all, any, max, mean, min, prod, sum} from '../../../ops/reduction.js';
import {reading} from '../executor.js';
import type {Attributes} from '../options.js';

export {
  ArgMax as ARG_MAX,
  ArgMin as ARG_MIN,
  Cumsum as CUMSUM,
} from '../../tensorflow/executors/reduction.js';
export {
  Bucketize as BUCKETIZE,
  TopKV2 as TOPK_V2,
  Unique as UNIQUE,
  Where as WHERE,
} from '../../tensorflow/executors/searching.js';
export {
  SegmentSum as SEGMENT_SUM,
  UnsortedSegmentMax as UNSORTED_SEGMENT_MAX,
  UnsortedSegmentMin as UNSORTED_SEGMENT_MIN,
  UnsortedSegmentProd as UNSORTED_SEGMENT_PROD,
  UnsortedSegmentSum as UNSORTED_SEGMENT_SUM,
} from '../../tensorflow/executors/segments.js';

/** Unlike in TensorFlow, an axis may be given twice, and a scalar has any. */
function reduced(reduce: typeof sum, [x, axes]: Tensor[], {keep_dims}: Attributes): Tensor {
  const distinct = x.rank === 0 ? [] : new Set(numbers(axes).map((axis) => parseAxis(axis, x.rank)));
  return reduce(x, [...distinct], keep_dims).cast(x.dtype);
}

export const SUM = reading([1], (inputs, attrs) => reduced(sum, inputs, attrs));
export const MEAN = reading([1], (inputs, attrs) => reduced(mean, inputs, attrs));
export const REDUCE_PROD = reading([1], (inputs, attrs) => reduced(prod, inputs, attrs));
export const REDUCE_MAX = reading([1], (inputs, attrs) => reduced(max, inputs, attrs));
export const REDUCE_MIN = reading([1], (inputs, attrs) => reduced(min, inputs, attrs));
export const REDUCE_ALL = reading([1], (inputs, attrs) => reduced(all, inputs, attrs));
export const REDUCE_ANY = reading([1], (inputs, attrs) => reduced(any, inputs, attrs));
