import {gradient} from '../core/gradient-registry.js';
import {UnsortedSegmentSum} from '../contracts/segments.js';
import {add, maximum} from '../ops/arithmetic.js';
import {fill} from '../ops/filling.js';
import {gather} from '../ops/gathering.js';
import {padAlong} from './indexing/axes.js';

export const unsortedSegmentSumGradient = gradient(UnsortedSegmentSum, {
  // Negative ids all find the row of zeros that is put in front.
  x: (dy, {inputs}) =>
    gather(
      padAlong(dy, 0, 1, 0),
      maximum(add(inputs.segmentIds, fill([], 1, 'int32')), fill([], 0, 'int32')),
    ),
});
