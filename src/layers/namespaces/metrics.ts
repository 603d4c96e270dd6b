// `tf.metrics`
export {
  binaryCrossentropy,
  categoricalCrossentropy,
  cosineProximity,
  meanAbsoluteError,
  meanAbsolutePercentageError,
  meanSquaredError,
} from '../training/losses.js';
export {
  binaryAccuracy,
  categoricalAccuracy,
  MAPE,
  mape,
  MSE,
  mse,
  precision,
  r2Score,
  recall,
  sparseCategoricalAccuracy,
} from '../training/metrics.js';
