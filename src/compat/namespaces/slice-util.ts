export {
  getNormalizedAxes,
  startForAxis,
  startIndicesWithElidedDims,
  stopForAxis,
  stopIndicesWithElidedDims,
  stridesForAxis,
  stridesWithElidedDims,
} from '../index-util/slice-bounds.js';
export {
  assertParamsValid,
  computeFlatOffset,
  computeOutShape,
  isSliceContinous,
  maskToAxes,
  parseSliceParams,
  type SliceInfo,
  sliceInfo,
} from '../index-util/slices.js';
