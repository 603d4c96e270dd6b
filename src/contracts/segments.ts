import {kernel} from '../core/contract.js';
import {fail} from '../core/errors.js';
import {sameShape, showShape} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';
import {checkCount, requireDataType} from './checks.js';
import {byParts} from './traits/by-parts.js';

/** Rows with a negative id are left out, as in TensorFlow. */
export const UnsortedSegmentSum = kernel<{x: TensorInfo; segmentIds: TensorInfo}, {numSegments: number}>(
  'UnsortedSegmentSum',
  ({x, segmentIds}, {numSegments}) => {
    requireDataType(['float32', 'int32', 'complex64'], {x});
    requireDataType('int32', {segmentIds});
    const rank = segmentIds.shape.length;
    if (!sameShape(x.shape.slice(0, rank), segmentIds.shape)) {
      fail(
        `the shape ${showShape(x.shape)} does not start with that of the ids, ${showShape(segmentIds.shape)}.`,
      );
    }
    return {shape: [checkCount(numSegments, 'numSegments'), ...x.shape.slice(rank)], dtype: x.dtype};
  },
  byParts(),
);
