import {fail} from '../../core/errors.js';
import {run, type Tensor} from '../../core/tensor.js';
import {EluGrad} from '../../contracts/activation.js';
import type {Activation} from '../../contracts/fused.js';
import {mul, sub} from '../arithmetic.js';
import {greater, less, logicalAnd, where} from '../logic.js';

/** The gradient before an activation whose slope follows from its output `y`. */
export function getFusedDyActivation(dy: Tensor, y: Tensor, activation: Activation): Tensor {
  if (activation == null || activation === 'linear') return dy;
  if (activation === 'relu') return where(greater(y, 0), dy, 0);
  if (activation === 'relu6') return where(logicalAnd(greater(y, 0), less(y, 6)), dy, 0);
  if (activation === 'elu') return run(EluGrad, {dy, y}, {});
  if (activation === 'sigmoid') return mul(dy, mul(y, sub(1, y)));
  return fail(`the slope of '${activation}' does not follow from its output.`);
}
