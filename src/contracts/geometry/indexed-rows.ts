import {fail} from '../../core/errors.js';
import {parseAxis, showShape, sizeOf} from '../../core/shapes.js';

export type GatherAttributes = {axis: number; batchDims?: number};

/** A gather of `[batch, outer, length, inner]` by `[batch, count]` indices, to `[batch, outer, count, inner]`. */
export interface GatherLayout {
  batch: number;
  outer: number;
  length: number;
  inner: number;
  count: number;
  /** The shape of the result. */
  shape: number[];
}

export function gatherLayout(
  x: number[],
  indices: number[],
  {axis, batchDims = 0}: GatherAttributes,
): GatherLayout {
  const at = parseAxis(axis, x.length);
  const shared = batchDims < 0 ? batchDims + indices.length : batchDims;
  const batch = x.slice(0, shared);
  if (
    !Number.isInteger(shared) ||
    shared < 0 ||
    shared > at ||
    batch.some((length, each) => length !== indices[each])
  ) {
    fail(
      `the input ${showShape(x)} and the indices ${showShape(indices)} do not share ${batchDims} batch axes before axis ${at}.`,
    );
  }
  const picks = indices.slice(shared);
  const inner = x.slice(at + 1);
  return {
    batch: sizeOf(batch),
    outer: sizeOf(x.slice(shared, at)),
    length: x[at],
    inner: sizeOf(inner),
    count: sizeOf(picks),
    shape: x.slice(0, at).concat(picks, inner),
  };
}

/** `count` coordinates, each into the leading axes of a tensor, where it finds a row of `inner` elements. */
export interface IndexedRows {
  count: number;
  /** The lengths of the axes that a coordinate names. */
  lengths: number[];
  inner: number;
  /** The shape of all the rows together. */
  shape: number[];
}

/** The rows of a tensor that indices name, which hold one coordinate along their last axis. */
export function indexedRows(shape: number[], indices: number[]): IndexedRows {
  const depth = indices[indices.length - 1];
  if (shape.length === 0 || indices.length === 0 || depth > shape.length) {
    fail(`indices of shape ${showShape(indices)} are not coordinates in the shape ${showShape(shape)}.`);
  }
  const [places, row] = [indices.slice(0, -1), shape.slice(depth)];
  return {
    count: sizeOf(places),
    lengths: shape.slice(0, depth),
    inner: sizeOf(row),
    shape: places.concat(row),
  };
}

/** The shape of a scatter's indices, in which a scalar or a vector stands for coordinates on the first axis alone. */
export function coordinateShape(indices: number[]): number[] {
  return indices.length > 1 ? indices : [sizeOf(indices), 1];
}

/** The rows that a scatter writes. */
export function scatteredRows(shape: number[], indices: number[]): IndexedRows {
  return indexedRows(shape, coordinateShape(indices));
}
