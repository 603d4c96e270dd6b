import type {Tensor} from '../../core/tensor.js';
import {maximum, mul} from '../../ops/arithmetic.js';
import {rsqrt, square} from '../../ops/math.js';
import {sum} from '../../ops/reduction.js';
import {BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {oneOrMore, or, whole} from '../engine/options.js';

/** Scales vectors along some axes to length 1. */
export function l2Normalize(x: Tensor, axis: number | number[], epsilon = 1e-7): Tensor {
  return mul(x, rsqrt(maximum(sum(square(x), axis, true), epsilon)));
}

export class UnitNormalization extends withOptions(BuiltIn, () => ({axis: or(oneOrMore(whole), -1)})) {
  static override className = 'UnitNormalization';
  override supportsMasking = true;

  protected override forward(x: Tensor): Tensor {
    return l2Normalize(x, this.axis, 1e-24);
  }
}

/** Scales vectors to length 1. */
export const unitNormalization = factory(UnitNormalization);
