import {scalar} from '../../ops/creation.js';
import {endsLoop, merging} from '../control/frames.js';
import {callFunction, isTrue, repeatWhile} from '../control/functions.js';
import type {Executor} from '../executor.js';
import {number, runsEagerly} from '../values.js';

export const Switch: Executor = ([x, predicate]) => (number(predicate) ? [undefined, x] : [x, undefined]);

export const Merge = merging((inputs) => {
  const index = inputs.findIndex(Boolean);
  return index < 0 ? [undefined, undefined] : [inputs[index], scalar(index, 'int32')];
});

// A loop's own executor passes values across its borders. These run only when a caller cuts a loop open.
export const Enter: Executor = ([x]) => x;
export const NextIteration: Executor = ([x]) => x;
export const Exit = endsLoop(([x]) => x);
export const LoopCond: Executor = ([x]) => x;

export const If: Executor = ([predicate, ...inputs], {then_branch, else_branch}, run) =>
  callFunction(isTrue(predicate) ? then_branch : else_branch, inputs, run);

export const StatelessIf: Executor = If;

export const While: Executor = (inputs, {cond, body}, run) => {
  runsEagerly();
  return repeatWhile(cond, body, inputs, run);
};

export const StatelessWhile: Executor = While;
export const PartitionedCall: Executor = (inputs, {f}, run) => callFunction(f, inputs, run);
export const StatefulPartitionedCall: Executor = PartitionedCall;
