import {Cast, Fill, Identity} from '../../../core/contracts.js';
import type {Spec} from '../../../core/types.js';
import {OnesLike, ZerosLike} from '../../../contracts/filling.js';
import {call, cast, constant} from '../eager.js';
import {implement, REALS} from '../forms.js';
import type {Handle} from '../handles.js';

/** Values that have not reached TensorFlow are shared on the host, which is no copy either. */
export const identityKernel = implement(Identity, REALS, ({x}) =>
  x.isResident ? call('Identity', [x.handle]) : undefined,
);

function fill({shape, dtype}: Spec, value: number): Handle {
  return call('Fill', [constant(shape), constant(value, dtype)]);
}

export const fillKernel = implement(Fill, [], (_, {value}, out) =>
  REALS.includes(out.dtype) ? fill(out, Number(value)) : undefined,
);

export const zerosLikeKernel = implement(ZerosLike, REALS, ({x}) =>
  x.isResident ? call('ZerosLike', [x.handle]) : fill(x, 0),
);

export const onesLikeKernel = implement(OnesLike, REALS, ({x}) =>
  x.isResident ? call('OnesLike', [x.handle]) : fill(x, 1),
);

export const castKernel = implement(Cast, REALS, ({x: {handle: x, dtype: from}}, {dtype}) => {
  const converted = cast(x, dtype);
  if (from !== 'float32' || dtype !== 'int32') return converted;
  // TensorFlow leaves NaN and floats beyond the range of int32 to the processor.
  const isTooLarge = call('GreaterEqual', [x, constant(2 ** 31, 'float32')]);
  const saturated = call('SelectV2', [isTooLarge, constant(2 ** 31 - 1), converted]);
  return call('SelectV2', [call('IsNan', [x]), constant(0), saturated]);
});
