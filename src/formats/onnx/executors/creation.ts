import {checkShape} from '../../../core/shapes.js';
import {type Tensor, tensorOf} from '../../../core/tensor.js';
import {number, numbers} from '../../../graph/values.js';
import {sub} from '../../../ops/arithmetic.js';
import {fill} from '../../../ops/filling.js';
import {equal, where} from '../../../ops/logic.js';
import {range} from '../../../ops/sequences.js';
import {expandDims} from '../../../ops/shaping.js';
import {unstack} from '../../../ops/slicing.js';
import {along} from '../arguments.js';
import {dtypeOf, elementType} from '../element-types.js';
import {reading, typed} from '../executor.js';
import {fromStart, integers, placesOn} from '../indices.js';
import type {StoredTensor} from '../tensors.js';
import {typeInAttribute} from '../typing.js';

export const ConstantOfShape = typed(
  (_, {value}) => (value as StoredTensor)?.type ?? 'float32',
  reading([0], ([shape], {value}) => {
    const stored = value as StoredTensor | undefined;
    return fill(numbers(shape), Number(stored?.values()[0] ?? 0), dtypeOf(stored?.type ?? 'float32'));
  }),
);

export const Range = reading([0, 1, 2], (inputs) => {
  const [start, limit, delta] = inputs.map(number);
  const {dtype} = inputs[0];
  const steps = (limit - start) / delta;
  const count = checkShape([Math.max(Math.ceil(steps), 0)]);
  const values = new (dtype === 'int32' ? Int32Array : Float32Array)(count).map(
    (_, index) => start + index * delta,
  );
  return tensorOf(values, [count], dtype);
});

export const EyeLike = typed(typeInAttribute, ([x], {dtype, k = 0}) =>
  equal(sub(placesOn(x, 1), placesOn(x, 0)), integers(k)).cast(dtype ? dtypeOf(elementType(dtype)) : x.dtype),
);

export const OneHot = typed(
  (types) => types[2],
  reading([1], ([indices, depth, values], {axis = -1}) => {
    const count = Math.trunc(number(depth));
    const wanted: Tensor = expandDims(fromStart(indices.cast('int32'), count), axis);
    const [off, on] = unstack(values);
    return where(
      equal(wanted, along(range(0, count, 1, 'int32'), axis < 0 ? axis + wanted.rank : axis, wanted)),
      on,
      off,
    );
  }),
);
