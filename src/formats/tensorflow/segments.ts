// Reductions over the rows that share an id.
import {fail} from '../../core/errors.js';
import {checkLimit, sameShape, showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {tensor1d} from '../../ops/creation.js';
import {fill} from '../../ops/filling.js';
import {gather} from '../../ops/gathering.js';
import {concat} from '../../ops/joining.js';

/** `data` with one row for each of `ids`, whose shape it must start with. */
export function rowsOf(data: Tensor, ids: Tensor): Tensor {
  if (!sameShape(data.shape.slice(0, ids.rank), ids.shape))
    fail(
      `the data ${showShape(data.shape)} does not start with the shape of its indices, ${showShape(ids.shape)}.`,
    );
  return data.reshape([ids.size, ...data.shape.slice(ids.rank)]);
}

/** The rows of each segment, in order. Those with a negative id are in none. */
export function rowsBySegment(ids: number[], count: number): number[][] {
  checkLimit(count, 'segments');
  const segments = Array.from({length: count}, (): number[] => []);
  ids.forEach((id, row) => {
    if (id >= 0) (segments[id] ?? fail(`the index ${id} is not in [0, ${count}).`)).push(row);
  });
  return segments;
}

/** A way to join two rows, the value that changes no other, and what a segment without rows holds. */
export interface Fold {
  join: (a: Tensor, b: Tensor) => Tensor;
  neutral: number;
  empty?: number;
}

/** Joins each segment's rows two by two until one is left, so the work is linear however uneven they are. */
export function foldSegments(
  rows: Tensor,
  segments: number[][],
  {join, neutral, empty = neutral}: Fold,
): Tensor {
  const extras = [neutral, empty].map((value) => fill([1, ...rows.shape.slice(1)], value, rows.dtype));
  do {
    const [all, end] = [concat([rows, ...extras]), rows.shape[0]];
    const [firsts, seconds]: number[][] = [[], []];
    segments = segments.map((members) =>
      Array.from({length: Math.ceil(members.length / 2) || 1}, (_, pair) => {
        seconds.push(members[2 * pair + 1] ?? end);
        return firsts.push(members[2 * pair] ?? end + 1) - 1;
      }),
    );
    rows = join(gather(all, tensor1d(firsts, 'int32')), gather(all, tensor1d(seconds, 'int32')));
  } while (rows.shape[0] > segments.length);
  return rows;
}
