import {fail} from '../core/errors.js';
import {uniformSampler} from '../core/generator.js';
import {scoped} from '../core/scopes.js';
import type {TensorContainer} from '../core/types.js';
import {chained, LazyIterator} from './lazy-iterator.js';
import type {Source} from './stages.js';

function checkCount(method: string, name: string, count: number): void {
  if (!(Number.isInteger(count) && count > 0))
    fail(`${method}: ${name} must be a whole number above 0, but is ${count}.`);
}

/**
 * An ordered collection of elements that can be read many times, and need never be in memory at once. A
 * transformation disposes the tensors of the elements that it consumes.
 */
export abstract class Dataset<T extends TensorContainer> implements AsyncIterable<T> {
  /** A window for `shuffle` that suits most data. */
  static get MAX_BUFFER_SIZE(): number {
    return 10000;
  }

  /** The number of elements: Infinity if they never end, and null if it is not known. */
  readonly size: number = null as unknown as number;

  /** Starts a new pass over the elements. */
  abstract iterator(): Promise<LazyIterator<T>>;

  /** Lets `for await` read the elements, which are the loop's to dispose. */
  async *[Symbol.asyncIterator](): AsyncIterator<T> {
    const stream = await open(this);
    try {
      for (let item = await stream.next(); !item.done; item = await stream.next()) yield item.value;
    } finally {
      await stream.return();
    }
  }

  private derive<O extends TensorContainer>(
    size: number | null,
    step: (stream: LazyIterator<T>) => LazyIterator<O>,
  ): Dataset<O> {
    return datasetOf(async () => step(await open(this)), size);
  }

  private resized(resize: (size: number) => number): number | null {
    return this.size == null ? null : resize(this.size);
  }

  /** Stacks elements `batchSize` at a time. Objects keep their structure, with a tensor for each value or array in them. */
  batch(batchSize: number, smallLastBatch = true): Dataset<TensorContainer> {
    checkCount('batch', 'batchSize', batchSize);
    const size = this.resized((size) => (smallLastBatch ? Math.ceil : Math.floor)(size / batchSize));
    return this.derive(size, (stream) => stream.columnMajorBatch(batchSize, smallLastBatch));
  }

  /** These elements, and then those of another dataset. */
  concatenate(dataset: Dataset<T>): Dataset<T> {
    const sizes: (number | null)[] = [this.size, dataset.size];
    const size = sizes.includes(Infinity) ? Infinity : sizes.includes(null) ? null : this.size + dataset.size;
    return datasetOf(async () => {
      const parts = [this, dataset];
      return chained(async () => parts[0] && open(parts.shift() as Dataset<T>));
    }, size);
  }

  /** The elements for which `predicate`, which runs in a `tidy`, is true. */
  filter(predicate: (value: T) => boolean): Dataset<T> {
    const holds = (value: T): boolean => scoped(() => Boolean(predicate(value)));
    return this.derive(this.size === Infinity ? Infinity : null, (stream) => stream.filter(holds));
  }

  /** Calls `f` for each element, waits for it if it is async, and then disposes the element. */
  async forEachAsync(f: (input: T) => unknown): Promise<void> {
    return (await open(this)).forEachAsync(f);
  }

  /** Transforms each element, in a `tidy`. */
  map<O extends TensorContainer>(transform: (value: T) => O): Dataset<O> {
    return this.derive(this.size, (stream) => stream.map((value) => scoped(() => transform(value))));
  }

  /** Transforms each element with an async function, which must dispose its own temporaries. */
  mapAsync<O extends TensorContainer>(transform: (value: T) => Promise<O>): Dataset<O> {
    return this.derive(this.size, (stream) => stream.mapAsync(transform));
  }

  /** Keeps `bufferSize` elements in the making, so that waits for them overlap. */
  prefetch(bufferSize: number): Dataset<T> {
    checkCount('prefetch', 'bufferSize', bufferSize);
    return this.derive(this.size, (stream) => stream.prefetch(bufferSize));
  }

  /** The elements `count` times over, or without end if it is negative or left out. */
  repeat(count?: number): Dataset<T> {
    const passes = count == null || count < 0 ? Infinity : count;
    return datasetOf(
      async () => {
        let started = 0;
        return chained(async (lastCount) => (started++ < passes && lastCount !== 0 ? open(this) : undefined));
      },
      passes === 0 ? 0 : this.resized((size) => size && size * passes),
    );
  }

  /** All but the first `count` elements. */
  skip(count: number): Dataset<T> {
    const size = this.resized((size) => (count > 0 ? Math.max(0, size - count) : size));
    return this.derive(size, (stream) => stream.skip(count));
  }

  /** Gives a random one of the next `bufferSize` elements each time. The shuffle is whole only if all fit. */
  shuffle(bufferSize: number, seed?: string, reshuffleEachIteration = true): Dataset<T> {
    if (!(bufferSize >= 1))
      fail(`shuffle: bufferSize must be 1 or more, such as the number of elements, but is ${bufferSize}.`);
    const random = uniformSampler(seed);
    const nextInteger = (): number => (random() * 2 ** 32) | 0;
    const fixed = reshuffleEachIteration ? undefined : nextInteger();
    return datasetOf(async () => {
      const passSeed = fixed ?? nextInteger() + nextInteger();
      return (await open(this)).shuffle(bufferSize, `${passSeed}`);
    }, this.size);
  }

  /** The first `count` elements, or all if it is negative. */
  take(count: number): Dataset<T> {
    const size = this.resized((size) => (count >= 0 && count != null ? Math.min(size, count) : size));
    return this.derive(size, (stream) => stream.take(count));
  }

  /** All the elements, which must fit in memory. */
  async toArray(): Promise<T[]> {
    if (this.size === Infinity) fail('toArray: the dataset never ends. Use take() first.');
    return (await open(this)).toArray();
  }

  /** Like `toArray`, but reading ahead, which shows up faults of order. */
  toArrayForTest(): Promise<T[]> {
    return this.prefetch(100).toArray();
  }
}

/** A new pass over a dataset. A subclass's own iterator may be no more than an object with a `next`. */
export async function open<T extends TensorContainer>(dataset: Dataset<T>): Promise<LazyIterator<T>> {
  return LazyIterator.from(await dataset.iterator());
}

class FunctionDataset<T extends TensorContainer> extends Dataset<T> {
  constructor(
    private readonly start: () => Source<T> | Promise<Source<T>>,
    override readonly size: number,
  ) {
    super();
  }

  async iterator(): Promise<LazyIterator<T>> {
    return LazyIterator.from(await this.start());
  }
}

/** The dataset for which `start` begins each pass. */
export function datasetOf<T extends TensorContainer>(
  start: () => Source<T> | Promise<Source<T>>,
  size: number | null = null,
): Dataset<T> {
  return new FunctionDataset(start, size as number);
}
