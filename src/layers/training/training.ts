import {extensions} from '../engine/extensions.js';
import {evaluateDataset, fitDataset} from './from-dataset.js';
import {evaluate, fit, trainOnBatch} from './from-tensors.js';
import {loadKerasCompileConfig, loadTrainingConfig, trainingConfigOf} from './saved-settings.js';
import {Trainer} from './trainer.js';

const parts = {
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

export type Training = typeof parts;

/** Lets layers models `compile`, `fit` and `evaluate`. Training also needs the gradients of their kernels. */
export function enableTraining(): void {
  extensions.training = parts;
}
