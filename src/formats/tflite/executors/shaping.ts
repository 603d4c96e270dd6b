import {numbers} from '../../../graph/values.js';
import {reshape} from '../../../ops/identity.js';
import {reading} from '../executor.js';

export {
  Fill as FILL,
  OneHot as ONE_HOT,
  Range as RANGE,
  ZerosLike as ZEROS_LIKE,
} from '../../tensorflow/executors/creation.js';
export {
  MatrixDiag as MATRIX_DIAG,
  MatrixSetDiag as MATRIX_SET_DIAG,
} from '../../tensorflow/executors/diagonals.js';
export {
  Multinomial as MULTINOMIAL,
  RandomStandardNormal as RANDOM_STANDARD_NORMAL,
  RandomUniform as RANDOM_UNIFORM,
} from '../../tensorflow/executors/random.js';
export {
  BroadcastArgs as BROADCAST_ARGS,
  BroadcastTo as BROADCAST_TO,
  ExpandDims as EXPAND_DIMS,
  Rank as RANK,
  Shape as SHAPE,
  Squeeze as SQUEEZE,
} from '../../tensorflow/executors/shaping.js';

/** Old files have the shape only as an option, and write that of a scalar as `[0]`. */
export const RESHAPE = reading([1], ([x, shape], {new_shape = []}) =>
  reshape(x, shape?.rank === 1 ? numbers(shape) : `${new_shape}` === '0' && x.size === 1 ? [] : new_shape),
);
