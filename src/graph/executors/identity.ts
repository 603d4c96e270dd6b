import {state} from '../../core/state.js';
import {scalar} from '../../ops/creation.js';
import type {Executor} from '../executor.js';
import {numbers, runsEagerly} from '../values.js';

export const Identity: Executor = ([x]) => x;
export const Snapshot: Executor = ([x]) => x;
export const PlaceholderWithDefault: Executor = ([x]) => x;
export const IdentityN: Executor = (inputs) => inputs;
export const Cast: Executor = ([x], {DstT}) => x.cast(DstT);

/** It orders other nodes. A model may still list it as an output, so it gives one. */
export const NoOp: Executor = () => scalar(1);

/** No tape hears of the copy, so no gradient reaches the input. */
export const StopGradient: Executor = ([x]) => {
  state.kernelDepth++;
  try {
    return x.clone();
  } finally {
    state.kernelDepth--;
  }
};

export const Print: Executor = ([x, ...data], {message = '', summarize = 3}) => {
  runsEagerly(...data);
  const shown = data.map(
    (each) => `[${numbers(each).slice(0, summarize).join(' ')}${each.size > summarize ? '...' : ''}]`,
  );
  console.log(`${message}${shown.join('')}`);
  return x;
};
