import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {dtypeOf, type ElementType, elementType} from '../element-types.js';
import {ignoring, typed} from '../executor.js';
import {heldBy} from '../narrow-types.js';
import {inputType} from '../typing.js';

/** These say how to cast to floats of 8 bits, which are refused. */
const FOR_FLOAT8 = ['saturate', 'round_mode'];

function castTo(x: Tensor, type: ElementType): Tensor {
  if ((type === 'string') !== (x.dtype === 'string')) fail('a cast from or to strings is not supported.');
  return heldBy(x.cast(dtypeOf(type)), type);
}

export const Cast = typed(
  (_, {to}) => elementType(to),
  ignoring(FOR_FLOAT8, ([x], {to}) => castTo(x, elementType(to))),
);

export const CastLike = typed(
  (types) => types[1],
  ignoring(FOR_FLOAT8, ([x, like], _, __, node) => castTo(x, inputType(node, 1) ?? like.dtype)),
);
