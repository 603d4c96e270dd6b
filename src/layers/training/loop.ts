import {checkCount} from '../../contracts/checks.js';
import {fail} from '../../core/errors.js';
import {keep} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import {listOf} from '../engine/types.js';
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
  /** In Node.js, 1 and 2 log each epoch, 1 with a progress bar in a terminal, and 0 logs nothing. */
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
  /** The trainer's measures on the validation data. */
  validate?: () => Promise<number[]>;
  /** What callbacks are told of the data. */
  params: Params;
}

/** The values of a vector, which is disposed. */
export async function consume(vector: Tensor): Promise<number[]> {
  try {
    return [...(await keep(vector).data())];
  } finally {
    vector.dispose();
  }
}

/** The trainer's measures over batches. */
export class Tally {
  /** Each measure times its weight, then the weights, then the sums of the metrics that have some. */
  private totals: number[] = [];

  constructor(private readonly trainer: Trainer) {}

  /** Counts the report on a batch, which is disposed. It gives the batch's means, and the other metrics so far. */
  async add(report: Tensor): Promise<number[]> {
    const cells = await consume(report);
    const {length} = this.trainer.names;
    this.totals = cells.map(
      (cell, at) => (this.totals[at] ?? 0) + cell * (at < length ? cells[length + at] : 1),
    );
    return this.trainer.results([...cells.slice(0, length), ...this.totals.slice(2 * length)]);
  }

  get means(): number[] {
    const {totals, trainer} = this;
    const {length} = trainer.names;
    const means = totals.slice(0, length).map((total, at) => total / (totals[length + at] || 1));
    return totals.length > 0 ? trainer.results([...means, ...totals.slice(2 * length)]) : [];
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
  const registered = registeredCallbacks(Number(verbose ?? 1));
  for (const callback of registered) callback.isByDefault = verbose == null;
  return new CallbackList([...registered, ...given, ...yielding, history]);
}

async function runEpoch(trainer: Trainer, feed: Feed, callbacks: CallbackList): Promise<Logs> {
  const names = trainer.logNames;
  const tally = new Tally(trainer);
  let index = 0;
  for await (const batch of feed.batches()) {
    const size = sizeOfExamples(batch);
    const logs: Logs = {};
    await callbacks.onBatchBegin(index, logs).catch((error: unknown) => {
      disposeExamples(batch);
      throw error;
    });
    const values = await tally.add(stepOn(batch, (examples) => trainer.train(examples)));
    Object.assign(logs, {batch: index, size});
    values.forEach((value, at) => (logs[names[at]] = value));
    await callbacks.onBatchEnd(index++, logs);
    if (trainer.model.stopTraining) break;
  }
  const validation = (await feed.validate?.()) ?? [];
  return Object.fromEntries([
    ...validation.map((value, at) => [`val_${names[at]}`, value]),
    ...tally.means.map((value, at) => [names[at], value]),
  ]) as Logs;
}

export async function trainingLoop(trainer: Trainer, args: LoopArgs, feed: Feed): Promise<History> {
  const {model, logNames} = trainer;
  const epochs = args.epochs === Infinity ? Infinity : checkCount(args.epochs ?? 1, 'epochs');
  const initialEpoch = checkCount(args.initialEpoch ?? 0, 'initialEpoch');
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
