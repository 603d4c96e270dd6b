import {kernel, type NoAttributes} from '../core/contract.js';
import {fail} from '../core/errors.js';

export const Range = kernel<
  NoAttributes,
  {start: number; stop: number; step: number; dtype: 'float32' | 'int32'}
>('Range', (_, {start, stop, step, dtype}) => {
  if (step === 0 || ![start, stop, step].every(Number.isFinite)) {
    fail(`no steps of ${step} lead from ${start} to ${stop}.`);
  }
  if (dtype !== 'float32' && dtype !== 'int32') fail(`a range is float32 or int32, not ${dtype}.`);
  return {shape: [Math.max(0, Math.ceil((stop - start) / rangeStep(start, stop, step)))], dtype};
});

/** The step that a range takes: one of 1, the default, turns round when the range goes down. */
export function rangeStep(start: number, stop: number, step: number): number {
  return step === 1 && stop < start ? -1 : step;
}

export const LinSpace = kernel<NoAttributes, {start: number; stop: number; num: number}>(
  'LinSpace',
  (_, {num}) => {
    if (!(Number.isInteger(num) && num > 0))
      fail(`the number of values must be whole and above 0, but is ${num}.`);
    return {shape: [num], dtype: 'float32'};
  },
);
