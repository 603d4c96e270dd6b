import {GatherNd, GatherV2, OneHot, ScatterNd} from '../../../contracts/gathering.js';
import {UnsortedSegmentSum} from '../../../contracts/segments.js';
import {call, constant} from '../eager.js';
import {implement, NUMBERS, REALS} from '../forms.js';

export const gatherV2Kernel = implement(GatherV2, REALS, ({x, indices}, {axis, batchDims}) =>
  call('GatherV2', [x.handle, indices.handle, constant(axis)], {batch_dims: batchDims}),
);

export const gatherNdKernel = implement(GatherNd, REALS, ({params, indices}) =>
  indices.shape.length === 0 ? undefined : call('GatherNd', [params.handle, indices.handle]),
);

export const scatterNdKernel = implement(ScatterNd, NUMBERS, ({indices, updates}, {shape}) =>
  indices.shape.length < 2 ? undefined : call('ScatterNd', [indices.handle, updates.handle, constant(shape)]),
);

export const oneHotKernel = implement(OneHot, ['int32'], ({indices}, {depth, onValue, offValue, dtype}) =>
  call('OneHot', [indices.handle, constant(depth), constant(onValue, dtype), constant(offValue, dtype)]),
);

export const unsortedSegmentSumKernel = implement(
  UnsortedSegmentSum,
  NUMBERS,
  ({x, segmentIds}, {numSegments}) =>
    call('UnsortedSegmentSum', [x.handle, segmentIds.handle, constant(numSegments)]),
);
