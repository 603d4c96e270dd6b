import {constraint, type ConstraintOption} from './constraints.js';
import {type Initializer, initializer, type InitializerOption} from './initializers.js';
import {regularizer, type RegularizerOption} from './regularizers.js';

export type WeightOptions<Prefix extends string> = Record<`${Prefix}Initializer`, InitializerOption> &
  Record<`${Prefix}Regularizer`, RegularizerOption> &
  Record<`${Prefix}Constraint`, ConstraintOption>;

/** The initializer, regularizer and constraint of one weight. */
export function weightOptions<Prefix extends string>(
  prefix: Prefix,
  Default: new () => Initializer,
): WeightOptions<Prefix> {
  return {
    [`${prefix}Initializer`]: initializer(Default),
    [`${prefix}Regularizer`]: regularizer,
    [`${prefix}Constraint`]: constraint,
  } as WeightOptions<Prefix>;
}
