import {Cast} from '../../../core/contracts.js';
import {implement} from '../forms.js';
import {saturate} from '../loops/elementwise.js';

export const castKernel = implement(Cast, ({x}, {dtype}, {values}) => {
  const from = x.dtype === 'complex64' ? 2 : 1;
  const to = dtype === 'complex64' ? 2 : 1;
  if (x.dtype === dtype) return x.values.forEach((value, at) => (values[at] = value));
  for (let at = 0; at * to < values.length; at++) {
    const value = x.values[at * from];
    values[at * to] = dtype === 'bool' ? Number(value !== 0) : dtype === 'int32' ? saturate(value) : value;
  }
});
