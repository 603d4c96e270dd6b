// The steps by which kernels written for TensorFlow.js resolve a strided slice one bound at a time.

function has(mask: number, bit: number): boolean {
  return ((mask >> bit) & 1) === 1;
}

/** A bound that may count from the end, held within `low` and `high`. */
function placed(bound: number, length: number, low: number, high: number): number {
  return Math.max(low, Math.min(bound < 0 ? bound + length : bound, high));
}

/** For each axis the entry of the slice that speaks of it, or -1 if the ellipsis covers it. */
function entriesOf(shape: number[], ellipsis: number, elided: number): number[] {
  return shape.map((_, axis) => (axis < ellipsis ? axis : axis < ellipsis + elided ? -1 : axis - elided + 1));
}

/** The stride of each axis, where an ellipsis covers some. */
export function stridesWithElidedDims(
  strides: number[],
  ellipsisInsertionIndex: number,
  numElidedAxes: number,
  inputShape: number[],
): number[] {
  return entriesOf(inputShape, ellipsisInsertionIndex, numElidedAxes).map((entry) => strides[entry] ?? 1);
}

/** The start of each axis, where an ellipsis covers some. */
export function startIndicesWithElidedDims(
  beginMask: number,
  ellipsisInsertionIndex: number,
  numElidedAxes: number,
  originalBegin: number[],
  inputShape: number[],
): number[] {
  return entriesOf(inputShape, ellipsisInsertionIndex, numElidedAxes).map((entry) =>
    entry < 0 || has(beginMask, entry) ? 0 : originalBegin[entry],
  );
}

/** The end of each axis, where an ellipsis covers some. */
export function stopIndicesWithElidedDims(
  endMask: number,
  ellipsisInsertionIndex: number,
  numElidedAxes: number,
  originalEnd: number[],
  inputShape: number[],
): number[] {
  return entriesOf(inputShape, ellipsisInsertionIndex, numElidedAxes).map((entry, axis) => {
    const length = inputShape[axis];
    return entry < 0 || has(endMask, entry) ? length : placed(originalEnd[entry], length, 0, length);
  });
}

/** The stride of one axis. */
export function stridesForAxis(strides: number[], axis: number, ellipsisMask: number): number {
  return has(ellipsisMask, axis) ? 1 : (strides[axis] ?? 1);
}

/** The first index of one axis. */
export function startForAxis(
  beginMask: number,
  startIndices: number[],
  strides: number[],
  inputShape: number[],
  axis: number,
  ellipsisMask: number,
): number {
  const open = strides[axis] < 0 ? Infinity : -Infinity;
  const start = has(beginMask | ellipsisMask, axis) ? open : (startIndices[axis] ?? open);
  return placed(start, inputShape[axis], 0, inputShape[axis] - 1);
}

/** The index at which one axis stops. */
export function stopForAxis(
  endMask: number,
  stopIndices: number[],
  strides: number[],
  inputShape: number[],
  axis: number,
  ellipsisMask: number,
): number {
  const low = strides[axis] < 0 ? -1 : 0;
  const open = low < 0 ? -Infinity : Infinity;
  const stop = has(endMask | ellipsisMask, axis) ? open : (stopIndices[axis] ?? open);
  return placed(stop, inputShape[axis], low, inputShape[axis] + low);
}

/** The start, end and stride of every axis. */
export function getNormalizedAxes(
  inputShape: number[],
  ellipsisAxes: number[],
  numInterpolatedAxes: number,
  begin: number[],
  end: number[],
  strides: number[],
  beginMask: number,
  endMask: number,
  ellipsisMask: number,
): {begin: number[]; end: number[]; strides: number[]} {
  if (ellipsisAxes.length > 0 && numInterpolatedAxes > 0) {
    const [at, elided] = [ellipsisAxes[0], numInterpolatedAxes + 1];
    return {
      begin: startIndicesWithElidedDims(beginMask, at, elided, begin, inputShape),
      end: stopIndicesWithElidedDims(endMask, at, elided, end, inputShape),
      strides: stridesWithElidedDims(strides, at, elided, inputShape),
    };
  }
  return {
    begin: inputShape.map((_, axis) =>
      startForAxis(beginMask, begin, strides, inputShape, axis, ellipsisMask),
    ),
    end: inputShape.map((_, axis) => stopForAxis(endMask, end, strides, inputShape, axis, ellipsisMask)),
    strides: inputShape.map((_, axis) => stridesForAxis(strides, axis, ellipsisMask)),
  };
}
