import {evaluateDataset, fitDataset} from './from-dataset.js';
import {evaluate, fit, trainOnBatch} from './from-tensors.js';
import {loadKerasCompileConfig} from './keras-settings.js';
import {loadTrainingConfig, trainingConfigOf} from './saved-settings.js';
import {Trainer} from './trainer.js';

/** What a model calls to train. */
export const parts = {
  Trainer,
  fit,
  fitDataset,
  trainOnBatch,
  evaluate,
  evaluateDataset,
  trainingConfigOf,
  loadTrainingConfig,
  loadKerasCompileConfig,
};
