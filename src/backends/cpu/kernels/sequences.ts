import {LinSpace, Range, rangeStep} from '../../../contracts/sequences.js';
import {implement} from '../forms.js';

export const rangeKernel = implement(Range, (_, {start, stop, step}, {values}) => {
  const delta = rangeStep(start, stop, step);
  for (let index = 0; index < values.length; index++) values[index] = start + index * delta;
});

export const linSpaceKernel = implement(LinSpace, (_, {start, stop, num}, {values}) => {
  values[0] = start;
  for (let index = 1; index < num; index++) values[index] = start + (stop - start) * (index / (num - 1));
});
