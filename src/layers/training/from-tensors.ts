import {checkCount} from '../../contracts/checks.js';
import {fail} from '../../core/errors.js';
import {scoped} from '../../core/scopes.js';
import {type Tensor, tensorOf} from '../../core/tensor.js';
import type {Scalar} from '../../core/types.js';
import {add, divNoNan, mul} from '../../ops/arithmetic.js';
import {scalar} from '../../ops/creation.js';
import {gather} from '../../ops/gathering.js';
import {concat} from '../../ops/joining.js';
import {split, unstack} from '../../ops/slicing.js';
import {batchesOf, DEFAULT_BATCH_SIZE, rowsOf, type Tensors} from '../models/feeding.js';
import type {History} from './callbacks.js';
import {disposeExamples, examplesFor, keepExamples, mapExamples, sizeOfExamples} from './examples.js';
import {consume, type LoopArgs, stepOn, Tally, trainingLoop} from './loop.js';
import type {Examples, Trainer} from './trainer.js';

export type ValidationTensors = [x: Tensors, y: Tensors] | [x: Tensors, y: Tensors, sampleWeight: Tensors];

export interface ModelFitArgs extends LoopArgs {
  /** How many examples make one step. By default 32. */
  batchSize?: number;
  /** The share of the examples, from their end, that is held out and measured after each epoch. */
  validationSplit?: number;
  validationData?: ValidationTensors;
  /** Whether each pass takes the examples in a new order, as it does by default. */
  shuffle?: boolean;
  /** What the loss of each example, or of each of its steps, is multiplied by. */
  sampleWeight?: Tensors;
  /** How many batches make an epoch. The next one goes on where it ended. */
  stepsPerEpoch?: number;
  validationSteps?: number;
}

export interface ModelEvaluateArgs {
  batchSize?: number;
  verbose?: number;
  sampleWeight?: Tensors;
  /** The most batches to measure. */
  steps?: number;
}

function rangeOf(examples: Examples, start: number, length: number): Examples {
  return mapExamples(examples, (tensor) => rowsOf(tensor, start, length));
}

/** Batches without end, pass after pass. */
function* passes(examples: Examples, batchSize: number, shuffle: boolean): Generator<Examples, never> {
  const order = Int32Array.from({length: sizeOfExamples(examples)}, (_, index) => index);
  for (;;) {
    for (let last = order.length - 1; shuffle && last > 0; last--) {
      const other = Math.floor(Math.random() * (last + 1));
      [order[last], order[other]] = [order[other], order[last]];
    }
    for (const [start, length] of batchesOf(order.length, batchSize)) {
      yield scoped(() => {
        if (!shuffle) return rangeOf(examples, start, length);
        const indices = tensorOf(order.subarray(start, start + length), [length], 'int32');
        return mapExamples(examples, (tensor) => gather(tensor, indices));
      });
    }
  }
}

/** A vector of the trainer's measures, averaged over the examples, and then the sums of the metrics that have some. */
function measureAll(
  trainer: Trainer,
  examples: Examples,
  batchSize = DEFAULT_BATCH_SIZE,
  steps?: number,
): Tensor {
  const batches = batchesOf(sizeOfExamples(examples), batchSize).slice(
    0,
    steps == null ? undefined : checkCount(steps, 'steps', 1),
  );
  const count = trainer.names.length;
  const total = (parts: Tensor[]): Tensor => parts.reduce((a, b) => add(a, b));
  return scoped(() => {
    const reports = batches.map(([start, length]) =>
      scoped(() => split(trainer.test(rangeOf(examples, start, length)), [count, count, -1])),
    );
    const weight = total(reports.map(([, weights]) => weights));
    const means = total(reports.map(([values, weights]) => mul(values, divNoNan(weights, weight))));
    return concat([means, total(reports.map(([, , sums]) => sums))]);
  });
}

export async function validateOn(...args: Parameters<typeof measureAll>): Promise<number[]> {
  return args[0].results(await consume(measureAll(...args)));
}

export function validationExamples(trainer: Trainer, data: ValidationTensors): Examples {
  if (!Array.isArray(data) || data.length < 2 || data.length > 3)
    fail("'validationData' must be [x, y] or [x, y, sampleWeight].");
  return examplesFor(trainer, data[0], data[1], data[2]);
}

export async function fit(trainer: Trainer, x: Tensors, y: Tensors, args: ModelFitArgs): Promise<History> {
  const {validationData, validationSplit, stepsPerEpoch, validationSteps} = args;
  const batchSize = checkCount(args.batchSize ?? DEFAULT_BATCH_SIZE, 'batchSize', 1);
  let examples = examplesFor(trainer, x, y, args.sampleWeight, args.classWeight);
  let heldOut: Examples | undefined;
  try {
    if (validationData?.length) heldOut = validationExamples(trainer, validationData);
    else if (validationSplit) {
      const [all, count] = [examples, sizeOfExamples(examples)];
      const kept = Math.floor(count * (1 - validationSplit));
      if (!(kept > 0 && kept < count))
        fail(
          `A 'validationSplit' of ${validationSplit} leaves no examples of ${count} to train or to validate on.`,
        );
      // Class weights are for training alone.
      const unweighted = examplesFor(trainer, x, y, args.sampleWeight);
      [examples, heldOut] = [rangeOf(all, 0, kept), rangeOf(unweighted, kept, count - kept)];
      [all, unweighted].forEach(disposeExamples);
    }
    const samples = sizeOfExamples(examples);
    const steps = checkCount(stepsPerEpoch ?? Math.ceil(samples / batchSize), 'stepsPerEpoch', 1);
    const source = passes(keepExamples(examples), batchSize, args.shuffle ?? true);
    const validation = heldOut && keepExamples(heldOut);
    return await trainingLoop(trainer, args, {
      *batches() {
        for (let step = 0; step < steps; step++) yield source.next().value;
      },
      validate:
        validation && ((): Promise<number[]> => validateOn(trainer, validation, batchSize, validationSteps)),
      params: {samples, steps: stepsPerEpoch ?? null, batchSize},
    });
  } finally {
    [examples, heldOut].forEach(disposeExamples);
  }
}

export function trainOnBatch(trainer: Trainer, x: Tensors, y: Tensors): Promise<number[]> {
  return new Tally(trainer).add(stepOn(examplesFor(trainer, x, y), (batch) => trainer.train(batch)));
}

export function evaluate(trainer: Trainer, x: Tensors, y: Tensors, args: ModelEvaluateArgs): Scalar[] {
  return scoped(() => {
    const examples = examplesFor(trainer, x, y, args.sampleWeight);
    const all = measureAll(trainer, examples, args.batchSize ?? undefined, args.steps);
    const hasSums = all.size > trainer.names.length;
    return hasSums
      ? trainer.results([...all.dataSync()]).map((value) => scalar(value))
      : (unstack(all) as Scalar[]);
  });
}
