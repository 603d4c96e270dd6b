import {type CaseMaker, NUMERIC} from '../draw.js';

export const UnsortedSegmentSum: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(1, 4), draw.dtype([...NUMERIC, 'complex64']));
  const numSegments = draw.int(1, 6);
  const idsShape = x.shape.slice(0, draw.chance() ? 1 : draw.int(0, x.shape.length));
  const segmentIds = draw.tensor(idsShape, 'int32', {low: -1, high: numSegments - 1, awkward: false});
  return {inputs: {x, segmentIds}, attrs: {numSegments}};
};
