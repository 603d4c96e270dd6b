import {dynamic, kernel, multiKernel} from '../core/contract.js';
import {fail} from '../core/errors.js';
import type {Spec, TensorInfo} from '../core/types.js';
import {requireDataType, requireShape} from './checks.js';

export type SuppressionInputs = {boxes: TensorInfo; scores: TensorInfo};
export type SuppressionAttrs = {
  maxOutputSize: number;
  iouThreshold: number;
  scoreThreshold: number;
  softNmsSigma?: number;
  padToMaxOutputSize?: boolean;
};

function rule({boxes, scores}: {boxes: Spec; scores: Spec}, attrs: SuppressionAttrs): typeof dynamic {
  const {maxOutputSize, iouThreshold, softNmsSigma = 0} = attrs;
  requireDataType('float32', {boxes, scores});
  requireShape(boxes, [boxes.shape[0], 4], 'boxes');
  requireShape(scores, [boxes.shape[0]], 'scores');
  if (!(maxOutputSize >= 0)) fail(`maxOutputSize must be 0 or more, but is ${maxOutputSize}.`);
  if (!(iouThreshold >= 0 && iouThreshold <= 1))
    fail(`iouThreshold must be from 0 to 1, but is ${iouThreshold}.`);
  if (!(softNmsSigma >= 0)) fail(`softNmsSigma must be 0 or more, but is ${softNmsSigma}.`);
  return dynamic;
}

/** The indices of the boxes that are kept. */
export const NonMaxSuppressionV3 = kernel<SuppressionInputs, SuppressionAttrs>('NonMaxSuppressionV3', rule);

/** The indices, which may be padded with zeros, and how many of them count. */
export const NonMaxSuppressionV4 = multiKernel<SuppressionInputs, SuppressionAttrs>(
  'NonMaxSuppressionV4',
  rule,
);

/** The indices, and the scores as their neighbours have lowered them. */
export const NonMaxSuppressionV5 = multiKernel<SuppressionInputs, SuppressionAttrs>(
  'NonMaxSuppressionV5',
  rule,
);
