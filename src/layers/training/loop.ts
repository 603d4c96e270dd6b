import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import {listOf} from '../engine/types.js';
import {checkCount} from '../models/feeding.js';
import {
  BaseCallback,
  CallbackList,
  CustomCallback,
  type CustomCallbackArgs,
  History,
  type Logs,
  type Params,
  registeredCallbacks,
  type YieldEveryOptions,
} from './callbacks.js';
import {type ClassWeights, disposeExamples, sizeOfExamples} from './examples.js';
import type {Examples, Trainer} from './trainer.js';

/** What `fit` and `fitDataset` share. */
export interface LoopArgs {
  /** The epoch before which training ends. */
  epochs?: number;
  initialEpoch?: number;
  /** In a terminal, 1 shows a progress bar, 2 a line for each epoch, and 0 nothing. */
  verbose?: number;
  callbacks?: BaseCallback | CustomCallbackArgs | (BaseCallback | CustomCallbackArgs)[];
  /** What the loss of an example is multiplied by, according to its class. */
  classWeight?: ClassWeights;
  yieldEvery?: YieldEveryOptions;
}

/** Where a loop gets its data. */
export interface Feed {
  /** The batches of one epoch, which the loop disposes. */
  batches(): Iterable<Examples> | AsyncIterable<Examples>;
  /** A vector of the trainer's measures on the validation data. */
  validate?: () => Tensor | Promise<Tensor>;
  /** What callbacks are told of the data. */
  params: Params;
}

/** The values of a vector, which is disposed. */
export async function consume(vector: Tensor): Promise<number[]> {
  try {
    return [...(await vector.data())];
  } finally {
    vector.dispose();
  }
}

/** Runs a step on a batch, which is disposed. */
export function stepOn(batch: Examples, step: (batch: Examples) => Tensor): Tensor {
  try {
    return step(batch);
  } finally {
    disposeExamples(batch);
  }
}

function callbacksFor({callbacks, yieldEvery, verbose}: LoopArgs, history: History): CallbackList {
  const given = listOf(callbacks ?? []).map((callback) =>
    callback instanceof BaseCallback ? callback : new CustomCallback(callback, yieldEvery),
  );
  const yielding = given.some((callback) => callback instanceof CustomCallback)
    ? []
    : [new CustomCallback({}, yieldEvery)];
  return new CallbackList([...registeredCallbacks(Number(verbose ?? 1)), ...given, ...yielding, history]);
}

async function runEpoch(trainer: Trainer, feed: Feed, callbacks: CallbackList): Promise<Logs> {
  const names = trainer.logNames;
  const totals = names.map(() => 0);
  let [index, seen] = [0, 0];
  for await (const batch of feed.batches()) {
    const size = sizeOfExamples(batch);
    const logs: Logs = {};
    await callbacks.onBatchBegin(index, logs).catch((error: unknown) => {
      disposeExamples(batch);
      throw error;
    });
    const values = await consume(stepOn(batch, (examples) => trainer.train(examples)));
    Object.assign(logs, {batch: index, size});
    values.forEach((value, at) => (totals[at] += (logs[names[at]] = value) * size));
    seen += size;
    await callbacks.onBatchEnd(index++, logs);
    if (trainer.model.stopTraining) break;
  }
  const validation = feed.validate ? await consume(await feed.validate()) : [];
  return Object.fromEntries([
    ...validation.map((value, at) => [`val_${names[at]}`, value]),
    ...(seen > 0 ? totals.map((total, at) => [names[at], total / seen]) : []),
  ]) as Logs;
}

export async function trainingLoop(trainer: Trainer, args: LoopArgs, feed: Feed): Promise<History> {
  const {model, logNames} = trainer;
  const epochs = args.epochs === Infinity ? Infinity : checkCount('epochs', args.epochs ?? 1, 0);
  const initialEpoch = checkCount('initialEpoch', args.initialEpoch ?? 0, 0);
  if (model.isTraining) fail(`The model '${model.name}' is in training already: await the earlier fit.`);
  const history = new History();
  const callbacks = callbacksFor(args, history);
  const doValidation = Boolean(feed.validate);
  const metrics = [...logNames, ...(doValidation ? logNames.map((name) => `val_${name}`) : [])];
  callbacks.setParams({
    epochs,
    initialEpoch,
    ...feed.params,
    verbose: args.verbose ?? 1,
    doValidation,
    metrics,
  });
  callbacks.setModel(model);
  Object.assign(model, {history, isTraining: true, stopTraining: false});
  try {
    await callbacks.onTrainBegin();
    for (let epoch = initialEpoch; epoch < epochs && !model.stopTraining; epoch++) {
      await callbacks.onEpochBegin(epoch);
      await callbacks.onEpochEnd(epoch, await runEpoch(trainer, feed, callbacks));
    }
    await callbacks.onTrainEnd();
    await history.syncData();
    return history;
  } finally {
    model.isTraining = false;
    for (const callback of callbacks.callbacks) if (callback.takesNumbers) callback.close?.();
  }
}
