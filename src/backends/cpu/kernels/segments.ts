import {UnsortedSegmentSum} from '../../../contracts/segments.js';
import {implement} from '../forms.js';
import {addRow, checkedIndex} from '../loops/rows.js';

export const unsortedSegmentSumKernel = implement(
  UnsortedSegmentSum,
  ({x, segmentIds}, {numSegments}, out) => {
    const inner = out.values.length / numSegments;
    const sums = new Float64Array(out.values.length);
    segmentIds.values.forEach((id, row) => {
      if (id >= 0) addRow(x, row * inner, sums, checkedIndex(id, numSegments) * inner, inner);
    });
    out.values.set(sums);
  },
);
