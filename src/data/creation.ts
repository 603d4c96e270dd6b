import {fail} from '../core/errors.js';
import {dispose} from '../core/scopes.js';
import type {TensorContainer} from '../core/types.js';
import {Dataset, datasetOf, open} from './dataset.js';
import {cloneElement, mapLeaves} from './elements.js';
import {END} from './stages.js';

/** Datasets in arrays and objects, at any depth. */
export type DatasetContainer =
  | {[key: string]: DatasetContainer | Dataset<TensorContainer>}
  | (DatasetContainer | Dataset<TensorContainer>)[];

/**
 * A dataset of the items. Each pass gives clones of their tensors, so the originals stay.
 * @example
 * await tf.data.array([1, 2, 3]).map((x) => 2 * x).toArray(); // [2, 4, 6]
 */
export function array<T extends TensorContainer>(items: T[]): Dataset<T> {
  if (typeof items?.length !== 'number') fail(`array: it needs an array, but got ${typeof items}.`);
  return datasetOf<T>(() => {
    let index = 0;
    return {next: () => (index < items.length ? {value: cloneElement(items[index++]), done: false} : END)};
  }, items.length);
}

/** A dataset of what `f` returns, call after call. It cannot start again, so it suits a single pass. */
export function func<T extends TensorContainer>(
  f: () => IteratorResult<T> | Promise<IteratorResult<T>>,
): Dataset<T> {
  return datasetOf(() => ({next: f}));
}

/** A dataset for which a generator function, which may be async, is called at the start of each pass. */
export function generator<T extends TensorContainer>(
  generator: () => Iterator<T> | Promise<Iterator<T>> | AsyncIterator<T>,
): Dataset<T> {
  if (typeof generator !== 'function') fail('generator: give it the generator function, without calling it.');
  return datasetOf(generator);
}

/** Elements of the same structure as `datasets`, with one element of each in its place. The shortest ends it. */
export function zip<O extends TensorContainer>(datasets: DatasetContainer): Dataset<O> {
  const parts: Dataset<TensorContainer>[] = [];
  const places = mapLeaves(datasets, (leaf) =>
    leaf instanceof Dataset
      ? parts.push(leaf) - 1
      : fail(`zip: it takes arrays and objects of datasets, but found ${leaf}.`),
  );
  if (parts.length === 0) fail('zip: it needs at least one dataset.');
  const size = parts.some(({size}) => size == null) ? null : Math.min(...parts.map(({size}) => size));
  return datasetOf<O>(async () => {
    const streams = await Promise.all(parts.map(open));
    const close = (): Promise<unknown> => Promise.all(streams.map((stream) => stream.return()));
    let earlier: Promise<unknown> | undefined;
    const combine = async (before: typeof earlier): Promise<IteratorResult<O>> => {
      const settled = await Promise.allSettled(streams.map((stream) => stream.next()));
      const values = settled.flatMap((each) =>
        each.status === 'fulfilled' && !each.value.done ? [each.value.value] : [],
      );
      if (values.length === streams.length)
        return {value: mapLeaves(places, (place) => values[place as number]) as O, done: false};
      dispose(values);
      for (const each of settled) if (each.status === 'rejected') throw each.reason;
      await Promise.allSettled([before]);
      await close();
      return END;
    };
    return {next: () => (earlier = combine(earlier)), return: close};
  }, size);
}
