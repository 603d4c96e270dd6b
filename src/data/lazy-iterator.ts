import {dispose, tensorsIn} from '../core/scopes.js';
import type {TensorContainer} from '../core/types.js';
import {stackElements, zipElements, type Zipper} from './elements.js';
import {END, flattened, grouped, type Pull, type Source, shuffled} from './stages.js';

function discard(value: unknown): void {
  dispose(value as TensorContainer);
}

/** Transforms an element, and disposes its tensors that the result does not hold. */
async function replaced<T, O>(value: T, transform: (value: T) => O | Promise<O>): Promise<O> {
  const inputs = tensorsIn(value);
  let result: O | undefined;
  try {
    return (result = await transform(value));
  } finally {
    const outputs = inputs.length > 0 ? tensorsIn(result) : [];
    for (const input of inputs) if (!outputs.includes(input)) input.dispose();
  }
}

/**
 * A stream of elements, each made when it is asked for. The tensors of an element belong to whoever receives it.
 * `next` may be called again before it has answered: elements are then made at the same time, and given in order.
 */
export class LazyIterator<T> implements AsyncIterable<T> {
  constructor(
    private readonly pull: Pull<T>,
    private readonly close?: () => unknown,
  ) {}

  /** Wraps anything with a `next`, such as a generator. */
  static from<T>(source: Source<T>): LazyIterator<T> {
    if (source instanceof LazyIterator) return source as LazyIterator<T>;
    return new LazyIterator(
      () => source.next(),
      () => source.return?.(),
    );
  }

  async next(): Promise<IteratorResult<T>> {
    const item = await this.pull();
    return item.done ? END : item;
  }

  /** Ends the stream early, and frees what it has read ahead. */
  async return(): Promise<IteratorResult<T>> {
    await this.close?.();
    return END;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  summary(): string {
    return 'LazyIterator';
  }

  /** A stream that reads this one, and ends it when it is ended. */
  private feeding<O>(stage: Source<O>): LazyIterator<O> {
    return new LazyIterator(
      () => stage.next(),
      async () => {
        await stage.return?.();
        await this.return();
      },
    );
  }

  /** All the elements. If one fails, those before it are disposed. */
  async toArray(): Promise<T[]> {
    const elements: T[] = [];
    try {
      await this.resolveWhile((element) => elements.push(element) > 0);
      return elements;
    } catch (error) {
      discard(elements);
      throw error;
    }
  }

  /** Like `toArray`, but reading ahead, which shows up faults of order. */
  toArrayForTest(): Promise<T[]> {
    return this.prefetch(100).toArray();
  }

  /** Reads elements until `predicate` refuses one. If one fails, the stream is ended. */
  async resolveWhile(predicate: (element: T) => boolean): Promise<void> {
    try {
      for (let item = await this.next(); !item.done && predicate(item.value);) item = await this.next();
    } catch (error) {
      await this.return();
      throw error;
    }
  }

  /** Reads every element. */
  resolveFully(): Promise<void> {
    return this.resolveWhile(() => true);
  }

  /** Calls `f` for each element, waits for it, and disposes the element. */
  forEachAsync(f: (value: T) => unknown): Promise<void> {
    return this.mapAsync(async (value) => f(value)).resolveFully();
  }

  /** Calls `f` for one element after another, while it gives true. */
  serialForEach(f: (value: T) => Promise<boolean>): Promise<void> {
    return this.mapAsync(f).resolveWhile((goOn) => goOn === true);
  }

  /** Passes over an element that fails if `handler` returns true, and otherwise ends there. */
  handleErrors(handler: (error: Error) => boolean): LazyIterator<T> {
    const next = async (): Promise<IteratorResult<T>> => {
      for (;;) {
        try {
          return await this.next();
        } catch (error) {
          if (!handler(error as Error)) return END;
        }
      }
    };
    return this.feeding({next}).serial();
  }

  /** Makes one element at a time, however many are asked for. */
  serial(): LazyIterator<T> {
    let last: Promise<unknown> = Promise.resolve();
    const next = (): Promise<IteratorResult<T>> => this.next();
    return this.feeding({next: () => (last = last.then(next, next))});
  }

  mapAsync<O>(transform: (value: T) => O | Promise<O>): LazyIterator<O> {
    return this.feeding({
      next: async () => {
        const item = await this.next();
        return item.done ? END : {value: await replaced(item.value, transform), done: false};
      },
    });
  }

  map<O>(transform: (value: T) => O): LazyIterator<O> {
    return this.mapAsync(transform);
  }

  serialMapAsync<O>(transform: (value: T) => Promise<O>): LazyIterator<O> {
    return this.mapAsync(transform).serial();
  }

  /** Replaces each element with any number of them. */
  flatmap<O>(transform: (value: T) => O[]): LazyIterator<O> {
    const lists = this.map(transform);
    return this.feeding(flattened(() => lists.next())).serial();
  }

  filter(predicate: (value: T) => boolean): LazyIterator<T> {
    return this.flatmap((value) => (predicate(value) ? [value] : []));
  }

  /** The first `count` elements, or all if it is negative. */
  take(count: number): LazyIterator<T> {
    if (count == null || count < 0) return this;
    let asked = 0;
    let last: Promise<unknown> | undefined;
    return this.feeding({
      next: async () => {
        if (asked++ < count) return (last = this.next());
        await Promise.allSettled([last]);
        return this.return();
      },
    });
  }

  /** All but the first `count` elements. */
  skip(count: number): LazyIterator<T> {
    let seen = 0;
    return count > 0 ? this.filter(() => seen++ >= count) : this;
  }

  /** Lists of `batchSize` elements. */
  rowMajorBatch(batchSize: number, smallLastBatch = true): LazyIterator<T[]> {
    return this.feeding(grouped(() => this.next(), batchSize, smallLastBatch)).serial();
  }

  /** Batches of the elements' own structure, with a tensor for each of its leaves, or else what `zipFn` gives. */
  columnMajorBatch(batchSize: number, smallLastBatch = true, zipFn?: Zipper): LazyIterator<TensorContainer> {
    return this.rowMajorBatch(batchSize, smallLastBatch).map((rows) =>
      zipFn ? zipElements(rows, zipFn) : stackElements(rows),
    );
  }

  /** These elements, and then those of another stream. */
  concatenate(iterator: LazyIterator<T>, baseErrorHandler?: (error: Error) => boolean): LazyIterator<T> {
    const parts = [this, iterator].map((part) =>
      baseErrorHandler ? part.handleErrors(baseErrorHandler) : part,
    );
    return chained(async () => parts.shift());
  }

  /** Keeps `bufferSize` elements in the making. */
  prefetch(bufferSize: number): LazyIterator<T> {
    const ahead: Promise<IteratorResult<T>>[] = [];
    return this.feeding({
      next: () => {
        while (ahead.length < bufferSize) {
          ahead.push(this.next());
          // A failure is reported when its element is asked for.
          ahead.at(-1)?.catch(() => undefined);
        }
        return ahead.shift() ?? this.next();
      },
      return: async () => discard(await Promise.allSettled(ahead.splice(0))),
    });
  }

  /** Gives a random one of the next `windowSize` elements each time. */
  shuffle(windowSize: number, seed?: string): LazyIterator<T> {
    return this.feeding(shuffled(() => this.next(), windowSize, seed)).serial();
  }
}

/** The elements of one stream after another. `open` is told how many the last one held, and ends them with undefined. */
export function chained<T>(
  open: (lastCount?: number) => Promise<LazyIterator<T> | undefined>,
): LazyIterator<T> {
  let current: LazyIterator<T> | undefined;
  let count: number | undefined;
  let hasEnded = false;
  const next = async (): Promise<IteratorResult<T>> => {
    while (!hasEnded) {
      const item = await current?.next();
      if (item && !item.done) {
        count = (count ?? 0) + 1;
        return item;
      }
      current = await open(count);
      [count, hasEnded] = [0, !current];
    }
    return END;
  };
  return new LazyIterator(next, () => current?.return()).serial();
}
