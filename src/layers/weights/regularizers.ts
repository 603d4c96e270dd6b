import {fail} from '../../core/errors.js';
import {scoped} from '../../core/scopes.js';
import type {ConfigDict} from '../../core/serializable.js';
import type {Tensor} from '../../core/tensor.js';
import type {Scalar} from '../../core/types.js';
import {add, mul} from '../../ops/arithmetic.js';
import {zeros} from '../../ops/filling.js';
import {abs, square} from '../../ops/math.js';
import {sum} from '../../ops/reduction.js';
import type {Defaulted} from '../engine/options.js';
import {Configurable, objectOption} from './identifiers.js';

/** A penalty on a weight or an output, which training adds to the loss. */
export abstract class Regularizer extends Configurable {
  abstract apply(x: Tensor): Scalar;
}

export type RegularizerOption = Defaulted<Regularizer | string | ConfigDict, Regularizer | null>;

export const regularizer: RegularizerOption = objectOption('regularizer', Regularizer, () => null);

export interface L1L2Args {
  l1?: number;
  l2?: number;
}

/** `l1 * sum(abs(x)) + l2 * sum(x ** 2)`. */
export class L1L2 extends Regularizer {
  static readonly className: string = 'L1L2';
  readonly l1: number;
  readonly l2: number;

  constructor(args: L1L2Args = {}) {
    super();
    if (typeof args !== 'object') fail(`A regularizer takes an object such as {l2: 0.01}, but got ${args}.`);
    this.l1 = args.l1 ?? 0.01;
    this.l2 = args.l2 ?? 0.01;
  }

  override getClassName(): string {
    return L1L2.className;
  }

  apply(x: Tensor): Scalar {
    return scoped(() => {
      const terms: Tensor[] = [];
      if (this.l1 !== 0) terms.push(mul(sum(abs(x)), this.l1));
      if (this.l2 !== 0) terms.push(mul(sum(square(x)), this.l2));
      return (terms.length > 1 ? add(terms[0], terms[1]) : (terms[0] ?? zeros([]))) as Scalar;
    });
  }
}

export class L1 extends L1L2 {
  static override readonly className = 'L1';

  constructor(args: {l1?: number} = {}) {
    super(typeof args === 'object' ? {l1: args.l1, l2: 0} : args);
  }
}

export class L2 extends L1L2 {
  static override readonly className = 'L2';

  constructor(args: {l2?: number} = {}) {
    super(typeof args === 'object' ? {l1: 0, l2: args.l2} : args);
  }
}
