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

export function getSparseFillEmptyRowsIndicesDenseShapeMismatch(indicesLength: number): string {
  return `a sparse tensor with no rows cannot have ${indicesLength} entries.`;
}

export function getSparseFillEmptyRowsNegativeIndexErrorMessage(index: number, value: number): string {
  return `entry ${index} is in row ${value}, which is negative.`;
}

export function getSparseFillEmptyRowsOutOfRangeIndexErrorMessage(
  index: number,
  value: number,
  limit: number,
): string {
  return `entry ${index} is in row ${value}, but there are ${limit} rows.`;
}

export function getSparseReshapeMultipleNegativeOneOutputDimErrorMessage(dim1: number, dim2: number): string {
  return `the axes ${dim1} and ${dim2} are both -1, which only one may be.`;
}

export function getSparseReshapeNegativeOutputDimErrorMessage(dim: number, value: number): string {
  return `the axis ${dim} cannot have length ${value}.`;
}

export function getSparseReshapeEmptyTensorZeroOutputDimErrorMessage(): string {
  return 'a length of -1 cannot be worked out beside one of 0.';
}

export function getSparseReshapeInputOutputMultipleErrorMessage(
  inputShape: number[],
  outputShape: number[],
): string {
  return `no length in place of -1 makes [${outputShape}] hold the elements of [${inputShape}].`;
}

export function getSparseReshapeInputOutputMismatchErrorMessage(
  inputShape: number[],
  outputShape: number[],
): string {
  return `a tensor of shape [${inputShape}] cannot take the shape [${outputShape}].`;
}

export function getSparseSegmentReductionNegativeSegmentIdsErrorMessage(): string {
  return 'segment ids must not be negative.';
}

export function getSparseSegmentReductionNonIncreasingSegmentIdsErrorMessage(): string {
  return 'segment ids must be sorted.';
}

export function getSparseSegmentReductionSegmentIdOutOfRangeErrorMessage(
  segmentId: number,
  outputRows: number,
): string {
  return `the segment id ${segmentId} is not in [0, ${outputRows}): are the ids sorted?`;
}

export function getSparseSegmentReductionIndicesOutOfRangeErrorMessage(
  index: number,
  indexValue: number,
  inputRows: number,
): string {
  return `indices[${index}] is ${indexValue}, which is not in [0, ${inputRows}).`;
}
