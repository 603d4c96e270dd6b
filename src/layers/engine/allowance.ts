// A file's config states sizes, and its data may be compressed, so a small file could ask for any amount of memory.
import {sizeOf} from '../../core/shapes.js';
import {type Shape, show} from './types.js';

export const MEBIBYTE = 2 ** 20;

export class PastAllowance extends Error {}

/** Gives a function that counts the bytes that are made from a file of some size, and refuses those past the limit. */
export function allowanceFor(fileBytes: number, base = 64 * MEBIBYTE): (bytes: number, what: string) => void {
  const limit = base + 20 * fileBytes;
  let total = 0;
  return (bytes, what) => {
    if ((total += bytes) <= limit) return;
    const [needed, allowed] = [total, limit].map((count) => Math.round(count / MEBIBYTE));
    throw new PastAllowance(
      `${what} takes the model to ${needed} MiB, past the ${allowed} MiB that ${fileBytes} stored bytes may expand to.`,
    );
  };
}

let spend: ReturnType<typeof allowanceFor> | undefined;

/** Runs a function during which layers may make only what so many stored bytes allow, if a number is given. */
export function withAllowance<T>(storedBytes: number | undefined, action: () => T): T {
  const outer = spend;
  spend = storedBytes == null ? undefined : allowanceFor(storedBytes);
  try {
    return action();
  } finally {
    spend = outer;
  }
}

/** Counts a tensor that a layer is about to make. */
export function reserve(what: string, shape: Shape): void {
  spend?.(4 * sizeOf(shape as number[]), `${what} of shape ${show(shape)}`);
}
