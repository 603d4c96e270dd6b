import {fail} from '../../core/errors.js';
import {isIndexList, parseAxis, showShape} from '../../core/shapes.js';
import {checkCount, checkCounts, checkParts} from '../checks.js';
import {boxView, type StridedView} from './strided-view.js';

export type SliceAttributes = {begin: number | number[]; size?: number | number[]};

/** A slice's start and size on every axis. Missing starts are 0, and missing sizes and -1 reach the end. */
export function resolveSlice(
  shape: number[],
  {begin, size}: SliceAttributes,
): {begin: number[]; size: number[]} {
  const givenStarts = isIndexList(begin) ? begin : [begin];
  const givenSizes = size == null ? [] : isIndexList(size) ? size : [size];
  const starts = shape.map((_, axis) => givenStarts[axis] ?? 0);
  const sizes = shape.map((length, axis) =>
    (givenSizes[axis] ?? -1) === -1 ? length - starts[axis] : givenSizes[axis],
  );
  const fits = (length: number, axis: number): boolean =>
    Number.isInteger(starts[axis]) &&
    Number.isInteger(sizes[axis]) &&
    starts[axis] >= 0 &&
    sizes[axis] >= 0 &&
    starts[axis] + sizes[axis] <= length;
  if (Math.max(givenStarts.length, givenSizes.length) > shape.length || !shape.every(fits)) {
    fail(
      `a slice at ${showShape(givenStarts)} of size ${showShape(givenSizes)} does not fit the shape ${showShape(shape)}.`,
    );
  }
  return {begin: starts, size: sizes};
}

export function sliceView(shape: number[], attrs: SliceAttributes): StridedView {
  const {begin, size} = resolveSlice(shape, attrs);
  return boxView(shape, begin, size);
}

export type StridedSliceAttributes = {
  begin: number[];
  end: number[];
  strides?: number[];
  beginMask?: number;
  endMask?: number;
  ellipsisMask?: number;
  newAxisMask?: number;
  shrinkAxisMask?: number;
};

/** What a strided slice takes of one axis of its input. */
export interface AxisRange {
  start: number;
  stop: number;
  step: number;
  count: number;
  /** A single index, whose axis the result lacks. */
  isDropped?: boolean;
}

function rangeOf(length: number, step: number, begin?: number, end?: number): AxisRange {
  const [low, high] = step > 0 ? [0, length] : [-1, length - 1];
  const place = (at: number): number => Math.min(Math.max(at < 0 ? at + length : at, low), high);
  const start = begin === undefined ? (step > 0 ? low : high) : place(begin);
  const stop = end === undefined ? (step > 0 ? high : low) : place(end);
  return {start, stop, step, count: Math.max(0, Math.ceil((stop - start) / step))};
}

/** One range for each axis of the input, and the shape of the result, with its new axes and without its shrunk ones. */
export function resolveStridedSlice(
  shape: number[],
  attrs: StridedSliceAttributes,
): {ranges: AxisRange[]; shape: number[]} {
  const {begin, end, strides, beginMask, endMask, ellipsisMask, newAxisMask, shrinkAxisMask} = attrs;
  const refuse = (fault: string): never =>
    fail(
      `${fault} (shape ${showShape(shape)}, begin ${showShape(begin)}, end ${showShape(end)}, strides ${showShape(strides ?? [])}).`,
    );
  if (!Array.isArray(begin) || !Array.isArray(end)) refuse("'begin' and 'end' must be lists");
  if (ellipsisMask && ellipsisMask & (ellipsisMask - 1))
    refuse(`the mask ${ellipsisMask} has more than one ellipsis`);
  const has = (mask: number | undefined, entry: number): boolean => (((mask ?? 0) >> entry) & 1) === 1;
  const named = begin.filter((_, entry) => !has(ellipsisMask, entry) && !has(newAxisMask, entry)).length;
  if (named > shape.length) refuse('the slice has more axes than the tensor');

  const ranges: AxisRange[] = [];
  const result: number[] = [];
  const takeWhole = (count: number): void => {
    for (const length of shape.slice(ranges.length, ranges.length + count)) {
      ranges.push({start: 0, stop: length, step: 1, count: length});
      result.push(length);
    }
  };
  begin.forEach((first, entry) => {
    if (has(ellipsisMask, entry)) return takeWhole(shape.length - named);
    if (has(newAxisMask, entry)) return void result.push(1);
    const length = shape[ranges.length];
    const step = strides?.[entry] ?? 1;
    if (step === 0 || ![first, end[entry] ?? 0, step].every(Number.isInteger)) {
      refuse('bounds and strides must be whole numbers, and no stride 0');
    }
    if (has(shrinkAxisMask, entry)) {
      if (first < -length || first >= length) refuse(`the index ${first} is out of range`);
      const start = first < 0 ? first + length : first;
      return void ranges.push({start, stop: start + 1, step: 1, count: 1, isDropped: true});
    }
    const range = rangeOf(
      length,
      step,
      has(beginMask, entry) ? undefined : first,
      has(endMask, entry) ? undefined : end[entry],
    );
    ranges.push(range);
    result.push(range.count);
  });
  takeWhole(shape.length);
  return {ranges, shape: result};
}

export function stridedSliceView(shape: number[], attrs: StridedSliceAttributes): StridedView {
  const {ranges} = resolveStridedSlice(shape, attrs);
  const view = boxView(
    shape,
    ranges.map(({start}) => start),
    ranges.map(({count}) => count),
  );
  ranges.forEach(({step, count}, axis) => (view.strides[axis] *= count > 1 ? step : 1));
  return view;
}

/** The lengths of the parts of a split: that many equal ones, or those listed, of which one may be -1. */
export function splitLengths(shape: number[], parts: number | number[], axis: number): number[] {
  const length = shape[parseAxis(axis, shape.length)];
  checkParts(Array.isArray(parts) ? parts.length : parts);
  const refuse = (): never =>
    fail(`the axis ${axis} of the shape ${showShape(shape)} cannot be split into ${JSON.stringify(parts)}.`);
  if (!Array.isArray(parts)) {
    if (length % checkCount(parts, 'numOrSizeSplits', 1) !== 0) refuse();
    return new Array<number>(parts).fill(length / parts);
  }
  const rest =
    length -
    checkCounts(parts, 'numOrSizeSplits', parts.length, -1).reduce((sum, part) => sum + Math.max(part, 0), 0);
  const unknown = parts.filter((part) => part < 0).length;
  if (unknown > 1 || rest < 0 || (unknown === 0 && rest > 0)) refuse();
  return parts.map((part) => (part < 0 ? rest : part));
}
