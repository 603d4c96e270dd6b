import {sizeOf} from '../../../core/shapes.js';
import {UnsortedSegmentSum} from '../../../contracts/segments.js';
import {implement} from '../forms.js';
import {scatterSum} from '../loops/scatter.js';

export const unsortedSegmentSumKernel = implement(
  UnsortedSegmentSum,
  ({x, segmentIds}, {numSegments}, out, launcher) => {
    const inner = sizeOf(out.shape) / numSegments;
    scatterSum(
      launcher,
      {
        updates: x,
        numbers: segmentIds,
        count: sizeOf(segmentIds.shape),
        inner,
        step: inner,
        length: numSegments,
      },
      out,
      true,
    );
  },
);
