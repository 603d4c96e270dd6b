import type {Tensor} from '../../core/tensor.js';
import {mul} from '../../ops/arithmetic.js';
import {notEqual} from '../../ops/logic.js';
import {any} from '../../ops/reduction.js';
import {BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {or, real} from '../engine/options.js';
import {listOf} from '../engine/types.js';

export class Masking extends withOptions(BuiltIn, () => ({maskValue: or(real, 0)})) {
  static override className = 'Masking';
  override supportsMasking = true;

  override computeMask(inputs: Tensor | Tensor[]): Tensor {
    return any(notEqual(listOf(inputs)[0], this.maskValue), -1);
  }

  protected override forward(x: Tensor): Tensor {
    return mul(x, any(notEqual(x, this.maskValue), -1, true).cast('float32'));
  }
}

/** Has later layers skip the steps whose features all equal `maskValue`. */
export const masking = factory(Masking);
