// Steps of a stream that hold elements between calls. Their `next` must not be called before it has answered.
import {type Seed, uniformSampler} from '../core/generator.js';
import {dispose} from '../core/scopes.js';
import type {TensorContainer} from '../core/types.js';

/** Gives the next element of a stream. */
export type Pull<T> = () => IteratorResult<T> | Promise<IteratorResult<T>>;

export interface Source<T> {
  next: Pull<T>;
  /** Frees what is held when the stream is ended early. */
  return?(): unknown;
}

export const END: IteratorReturnResult<null> = {value: null, done: true};

/** The most places that a shuffle's window keeps for elements that never came. */
const MOST_EMPTY_PLACES = 1 << 20;

function discardAll(held: unknown[]): void {
  dispose(held.splice(0) as TensorContainer[]);
}

/** The members of one list after another. */
export function flattened<T>(pull: Pull<T[]>): Source<T> {
  let left: T[] = [];
  return {
    async next() {
      while (left.length === 0) {
        const item = await pull();
        if (item.done) return END;
        left = [...item.value].reverse();
      }
      return {value: left.pop() as T, done: false};
    },
    return: () => discardAll(left),
  };
}

/** Lists of `size` elements, and if `keepsRest` a last, shorter one. */
export function grouped<T>(pull: Pull<T>, size: number, keepsRest: boolean): Source<T[]> {
  const group: T[] = [];
  return {
    async next() {
      while (group.length < size) {
        const item = await pull();
        if (item.done) break;
        group.push(item.value);
      }
      if (group.length < size && !keepsRest) discardAll(group);
      return group.length > 0 ? {value: group.splice(0), done: false} : END;
    },
    return: () => discardAll(group),
  };
}

/**
 * Elements drawn at random from a window of the next `size`. A seed gives TensorFlow.js's order, in which the window
 * is kept full with ends of the stream, and a draw of one of those is made again.
 */
export function shuffled<T>(pull: Pull<T>, size: number, seed: Seed): Source<T> {
  const random = uniformSampler(seed);
  const window: IteratorResult<T>[] = [];
  let hasEnded = false;
  let isSpent = false;
  return {
    async next() {
      while (!isSpent && window.length < (hasEnded ? Math.min(size, MOST_EMPTY_PLACES) : size)) {
        const item: IteratorResult<T> = hasEnded ? END : await pull();
        hasEnded = item.done === true;
        window.push(item);
      }
      while (window.length > 0) {
        const at = Math.floor(random() * window.length);
        const item = window[at];
        window[at] = window[window.length - 1];
        window.pop();
        if (!item.done) return item;
      }
      isSpent = true;
      return END;
    },
    return: () => discardAll(window),
  };
}
