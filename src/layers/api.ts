// The names of TensorFlow.js's layers package.
export {input} from './engine/input-layer.js';
export {InputSpec} from './engine/input-spec.js';
export {SymbolicTensor} from './engine/layer.js';
export type {Shape} from './engine/types.js';
export {LayerVariable} from './engine/variable.js';
export type {GRUCellLayerArgs, LSTMCellLayerArgs, SimpleRNNCellLayerArgs} from './kinds/recurrent/cells.js';
export type {GRULayerArgs, LSTMLayerArgs, SimpleRNNLayerArgs} from './kinds/recurrent/layers.js';
export {RNN, type RNNLayerArgs} from './kinds/recurrent/rnn.js';
export {LayersModel, model} from './models/layers-model.js';
export {Sequential, sequential, type SequentialArgs} from './models/sequential.js';
export * as callbacks from './namespaces/callbacks.js';
export * as constraints from './namespaces/constraints.js';
export * as initializers from './namespaces/initializers.js';
export * as layers from './namespaces/layers.js';
export * as metrics from './namespaces/metrics.js';
export * as models from './namespaces/models.js';
export * as regularizers from './namespaces/regularizers.js';
export {loadLayersModel, type ModelAndWeightsConfig} from './saving/load.js';
export {
  CallbackList,
  CustomCallback,
  type CustomCallbackArgs,
  History,
  type Logs,
  registerCallbackConstructor,
} from './training/callbacks.js';
export {Callback} from './training/model-callback.js';
export {EarlyStopping, type EarlyStoppingCallbackArgs} from './training/early-stopping.js';
export type {ClassWeight, ClassWeightMap} from './training/examples.js';
export type {ModelFitDatasetArgs} from './training/from-dataset.js';
export type {ModelEvaluateArgs, ModelFitArgs} from './training/from-tensors.js';
export type {ModelCompileArgs} from './training/trainer.js';
export {loss, type LossOptions, metric, type MetricOptions} from './training/configured.js';
