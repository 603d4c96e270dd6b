import {checkCount} from '../../contracts/checks.js';
import {fail, messageOf} from '../../core/errors.js';
import {dispose} from '../../core/scopes.js';
import type {Scalar, TensorContainer} from '../../core/types.js';
import {scalar} from '../../ops/creation.js';
import type {Tensors} from '../models/feeding.js';
import type {History} from './callbacks.js';
import {type ClassWeights, disposeExamples, examplesFor, keepExamples} from './examples.js';
import {validateOn, validationExamples, type ValidationTensors} from './from-tensors.js';
import {type LoopArgs, stepOn, Tally, trainingLoop} from './loop.js';
import type {Examples, Trainer} from './trainer.js';

interface BatchIterator<T> {
  next(): Promise<IteratorResult<T>>;
  return?(): unknown;
}

/** What training needs of a dataset. Each element is a batch, `{xs, ys}`. */
export interface Dataset<T> {
  iterator(): Promise<BatchIterator<T>>;
  size?: number | null;
}

export interface ModelFitDatasetArgs<T> extends LoopArgs {
  epochs: number;
  /** How many batches make an epoch. The next one goes on where it ended. By default, the whole dataset does. */
  batchesPerEpoch?: number;
  validationData?: ValidationTensors | Dataset<T>;
  /** The batch size for validation data that is tensors. */
  validationBatchSize?: number;
  /** The most batches to take of validation data that is a dataset. */
  validationBatches?: number;
}

export interface ModelEvaluateDatasetArgs {
  /** The most batches to measure. */
  batches?: number;
  verbose?: number;
}

/** Reads a dataset's batches as examples, and disposes the tensors that it gives. */
class Reader {
  private position = 0;

  private constructor(
    private readonly trainer: Trainer,
    private readonly iterator: BatchIterator<unknown>,
  ) {}

  static async open(trainer: Trainer, dataset: Dataset<unknown>): Promise<Reader> {
    if (typeof dataset?.iterator === 'function') return new Reader(trainer, await dataset.iterator());
    return 'next' in Object(dataset)
      ? new Reader(trainer, dataset as never)
      : fail('The data must be a dataset, as data.array and data.generator make.');
  }

  /** The next batches: as many as `limit` says, or all. */
  async *take(limit: number | undefined, classWeight?: ClassWeights): AsyncGenerator<Examples> {
    for (let count = 0; count < (limit ?? Infinity); count++) {
      const {done, value} = await this.iterator.next();
      if (!done) yield this.examplesOf(value, classWeight);
      else if (this.position === 0) fail('The dataset is empty.');
      else
        return limit == null
          ? undefined
          : console.warn(
              `The dataset ended after ${count} of ${limit} batches. Use repeat() to make it longer.`,
            );
    }
  }

  /** Frees what the dataset has fetched ahead. */
  async close(): Promise<void> {
    await this.iterator.return?.();
  }

  private examplesOf(element: unknown, classWeight?: ClassWeights): Examples {
    const {xs, ys, sampleWeight} = (element ?? {}) as Record<string, Tensors | undefined>;
    try {
      if (!xs || !ys) fail('It must be an object {xs, ys} of tensors.');
      return examplesFor(this.trainer, xs, ys, sampleWeight, classWeight);
    } catch (cause) {
      throw new Error(`Batch ${this.position} of the dataset: ${messageOf(cause)}`, {cause});
    } finally {
      this.position++;
      dispose(element as TensorContainer);
    }
  }
}

function limitOf(name: string, limit: number | undefined): number | undefined {
  return limit == null ? undefined : checkCount(limit, name, 1);
}

async function measureDataset(
  trainer: Trainer,
  dataset: Dataset<unknown>,
  limit: number | undefined,
): Promise<number[]> {
  const tally = new Tally(trainer);
  const reader = await Reader.open(trainer, dataset);
  try {
    for await (const batch of reader.take(limit))
      await tally.add(stepOn(batch, (examples) => trainer.test(examples)));
  } finally {
    // An iterator that was given in place of a dataset is its owner's to end.
    if ('iterator' in dataset) await reader.close();
  }
  return tally.means;
}

export async function fitDataset<T>(
  trainer: Trainer,
  dataset: Dataset<T>,
  args: ModelFitDatasetArgs<T>,
): Promise<History> {
  const {validationData: data, classWeight} = args;
  checkCount(args.epochs === Infinity ? 1 : args.epochs, 'epochs', 1);
  if ((args as {validationSplit?: number}).validationSplit != null)
    fail("fitDataset cannot split a dataset: give it 'validationData'.");
  const limit = limitOf('batchesPerEpoch', args.batchesPerEpoch);
  const validationLimit = limitOf('validationBatches', args.validationBatches);
  const heldOut = Array.isArray(data) ? keepExamples(validationExamples(trainer, data)) : undefined;
  const validate = (): Promise<number[]> =>
    heldOut
      ? validateOn(trainer, heldOut, args.validationBatchSize)
      : measureDataset(trainer, data as Dataset<T>, validationLimit);
  let reader: Reader | undefined;
  try {
    return await trainingLoop(trainer, args, {
      async *batches() {
        if (!reader || limit == null) reader = await Reader.open(trainer, dataset);
        yield* reader.take(limit, classWeight);
      },
      validate: data ? validate : undefined,
      params: {
        samples: null,
        steps: limit ?? (Number.isFinite(dataset?.size) ? (dataset.size as number) : null),
        batchSize: null,
      },
    });
  } finally {
    disposeExamples(heldOut);
    await reader?.close();
  }
}

export async function evaluateDataset(
  trainer: Trainer,
  dataset: Dataset<unknown>,
  args: ModelEvaluateDatasetArgs,
): Promise<Scalar[]> {
  const means = await measureDataset(trainer, dataset, limitOf('batches', args.batches));
  return means.map((value) => scalar(value));
}
