import {scoped} from '../../core/scopes.js';
import type {ConfigDict} from '../../core/serializable.js';
import type {Tensor} from '../../core/tensor.js';
import {clipByValue, relu} from '../../ops/activation.js';
import {add, div, mul} from '../../ops/arithmetic.js';
import {sqrt, square} from '../../ops/math.js';
import {sum} from '../../ops/reduction.js';
import type {Defaulted} from '../engine/options.js';
import {Configurable, objectOption} from './identifiers.js';

/** Brings a weight back within bounds after each update. */
export abstract class Constraint extends Configurable {
  abstract apply(weight: Tensor): Tensor;
}

export type ConstraintOption = Defaulted<Constraint | string | ConfigDict, Constraint | null>;

export const constraint: ConstraintOption = objectOption('constraint', Constraint, () => null);

function withNorms(
  weight: Tensor,
  axis: number | number[],
  wanted: (norms: Tensor) => Tensor | number,
): Tensor {
  return scoped(() => {
    const norms = sqrt(sum(square(weight), axis, true));
    return mul(weight, div(wanted(norms), add(norms, 1e-7)));
  });
}

export interface UnitNormArgs {
  /** The axes over which a norm is taken. */
  axis?: number | number[];
}

export class UnitNorm extends Constraint {
  static readonly className = 'UnitNorm';
  readonly axis: number | number[];

  constructor(args: UnitNormArgs = {}) {
    super();
    this.axis = args.axis ?? 0;
  }

  apply(weight: Tensor): Tensor {
    return withNorms(weight, this.axis, () => 1);
  }
}

export interface MaxNormArgs extends UnitNormArgs {
  maxValue?: number;
}

export class MaxNorm extends Constraint {
  static readonly className = 'MaxNorm';
  readonly maxValue: number;
  readonly axis: number | number[];

  constructor(args: MaxNormArgs = {}) {
    super();
    this.maxValue = args.maxValue ?? 2;
    this.axis = args.axis ?? 0;
  }

  apply(weight: Tensor): Tensor {
    return withNorms(weight, this.axis, (norms) => clipByValue(norms, 0, this.maxValue));
  }
}

export interface MinMaxNormArgs extends MaxNormArgs {
  minValue?: number;
  /** How much of the way to the bounds each update goes. */
  rate?: number;
}

export class MinMaxNorm extends Constraint {
  static readonly className = 'MinMaxNorm';
  readonly minValue: number;
  readonly maxValue: number;
  readonly rate: number;
  readonly axis: number | number[];

  constructor(args: MinMaxNormArgs = {}) {
    super();
    this.minValue = args.minValue ?? 0;
    this.maxValue = args.maxValue ?? 1;
    this.rate = args.rate ?? 1;
    this.axis = args.axis ?? 0;
  }

  apply(weight: Tensor): Tensor {
    const {minValue, maxValue, rate} = this;
    return withNorms(weight, this.axis, (norms) =>
      add(mul(clipByValue(norms, minValue, maxValue), rate), mul(norms, 1 - rate)),
    );
  }
}

export class NonNeg extends Constraint {
  static readonly className = 'NonNeg';

  apply(weight: Tensor): Tensor {
    return relu(weight);
  }
}
