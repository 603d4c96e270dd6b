import {kernel, like} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import type {Spec, TensorInfo} from '../core/types.js';
import {requireBroadcast, requireDataType, requireRank, requireShape} from './checks.js';

export type BatchNormInputs = {
  x: TensorInfo;
  mean: TensorInfo;
  variance: TensorInfo;
  scale?: TensorInfo;
  offset?: TensorInfo;
};
export type ResponseAttrs = {depthRadius: number; bias: number; alpha: number; beta: number};

/** What is added to the variance where nothing is given. */
export const DEFAULT_VARIANCE_EPSILON = 0.001;

export const FusedBatchNorm = kernel<BatchNormInputs, {varianceEpsilon?: number}>(
  'FusedBatchNorm',
  (inputs) => {
    requireDataType('float32', inputs);
    for (const [name, input] of Object.entries(inputs))
      if (input) requireBroadcast(input.shape, inputs.x.shape, name);
    return like(inputs.x);
  },
);

function responseRule({x}: {x: Spec}, {depthRadius}: ResponseAttrs): Spec {
  requireDataType('float32', {x});
  requireRank(x, 4, 'x');
  if (!Number.isInteger(depthRadius) || depthRadius < 0) {
    fail(`depthRadius must be a whole number, not negative, but is ${depthRadius}.`);
  }
  return like(x);
}

/** `x * (bias + alpha * s) ** -beta`, where `s` sums the squares of the channels within `depthRadius`. */
export const LRN = kernel<UnaryInputs, ResponseAttrs>('LRN', responseRule);

/** `y` is the output of LRN, which an implementation may use or compute again. */
export const LRNGrad = kernel<{x: TensorInfo; y: TensorInfo; dy: TensorInfo}, ResponseAttrs>(
  'LRNGrad',
  (inputs, attrs) => {
    requireDataType('float32', inputs);
    requireShape(inputs.y, inputs.x.shape, 'y');
    requireShape(inputs.dy, inputs.x.shape, 'dy');
    return responseRule(inputs, attrs);
  },
);
