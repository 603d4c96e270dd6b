// `tf.metrics`
export {
  binaryCrossentropy,
  categoricalCrossentropy,
  cosineProximity,
  meanAbsoluteError,
  meanAbsolutePercentageError,
  meanAbsolutePercentageError as MAPE,
  meanAbsolutePercentageError as mape,
  meanSquaredError,
  meanSquaredError as MSE,
  meanSquaredError as mse,
} from '../training/losses.js';
export {
  binaryAccuracy,
  categoricalAccuracy,
  precision,
  r2Score,
  recall,
  sparseCategoricalAccuracy,
} from '../training/metrics.js';
