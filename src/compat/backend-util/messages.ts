// Messages for kernels written outside Tenon.
import {flag} from '../../core/flags.js';

function isQuiet(): boolean {
  return flag('IS_TEST', false) || flag('PROD', false);
}

/** `console.warn`, except in tests and production. */
export function warn(...msg: unknown[]): void {
  if (!isQuiet()) console.warn(...msg);
}

/** `console.log`, except in tests and production. */
export function log(...msg: unknown[]): void {
  if (!isQuiet()) console.log(...msg);
}

/** The message for entries in a sparse tensor with no rows. */
export function getSparseFillEmptyRowsIndicesDenseShapeMismatch(indicesLength: number): string {
  return `a sparse tensor with no rows cannot have ${indicesLength} entries.`;
}

/** The message for an entry in a negative row. */
export function getSparseFillEmptyRowsNegativeIndexErrorMessage(index: number, value: number): string {
  return `entry ${index} is in row ${value}, which is negative.`;
}

/** The message for an entry past the last row. */
export function getSparseFillEmptyRowsOutOfRangeIndexErrorMessage(
  index: number,
  value: number,
  limit: number,
): string {
  return `entry ${index} is in row ${value}, but there are ${limit} rows.`;
}

/** The message for two lengths of -1. */
export function getSparseReshapeMultipleNegativeOneOutputDimErrorMessage(dim1: number, dim2: number): string {
  return `the axes ${dim1} and ${dim2} are both -1, which only one may be.`;
}

/** The message for a negative length. */
export function getSparseReshapeNegativeOutputDimErrorMessage(dim: number, value: number): string {
  return `the axis ${dim} cannot have length ${value}.`;
}

/** The message for a length of -1 beside one of 0. */
export function getSparseReshapeEmptyTensorZeroOutputDimErrorMessage(): string {
  return 'a length of -1 cannot be worked out beside one of 0.';
}

/** The message for a length of -1 that nothing can fill. */
export function getSparseReshapeInputOutputMultipleErrorMessage(
  inputShape: number[],
  outputShape: number[],
): string {
  return `no length in place of -1 makes [${outputShape}] hold the elements of [${inputShape}].`;
}

/** The message for shapes of different sizes. */
export function getSparseReshapeInputOutputMismatchErrorMessage(
  inputShape: number[],
  outputShape: number[],
): string {
  return `a tensor of shape [${inputShape}] cannot take the shape [${outputShape}].`;
}

/** The message for a negative segment id. */
export function getSparseSegmentReductionNegativeSegmentIdsErrorMessage(): string {
  return 'segment ids must not be negative.';
}

/** The message for segment ids out of order. */
export function getSparseSegmentReductionNonIncreasingSegmentIdsErrorMessage(): string {
  return 'segment ids must be sorted.';
}

/** The message for a segment id past the last row. */
export function getSparseSegmentReductionSegmentIdOutOfRangeErrorMessage(
  segmentId: number,
  outputRows: number,
): string {
  return `the segment id ${segmentId} is not in [0, ${outputRows}): are the ids sorted?`;
}

/** The message for an index past the last row. */
export function getSparseSegmentReductionIndicesOutOfRangeErrorMessage(
  index: number,
  indexValue: number,
  inputRows: number,
): string {
  return `indices[${index}] is ${indexValue}, which is not in [0, ${inputRows}).`;
}
