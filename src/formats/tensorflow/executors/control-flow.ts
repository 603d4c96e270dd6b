import {scalar} from '../../../ops/creation.js';
import {endsLoop, merging} from '../frames.js';
import {callFunction, isTrue, repeatWhile} from '../functions.js';
import {eager, type Executor, ignoring, reading} from '../executor.js';
import {number} from '../../../graph/values.js';

export const Switch = reading([1], ([x, predicate]) => (number(predicate) ? [undefined, x] : [x, undefined]));

export const Merge = merging((inputs) => {
  const index = inputs.findIndex(Boolean);
  return index < 0 ? [undefined, undefined] : [inputs[index], scalar(index, 'int32')];
});

// A loop's own executor passes values across its borders. These run only when a caller cuts a loop open.
export const Enter = ignoring(['frame_name', 'is_constant', 'parallel_iterations'], ([x]) => x);
export const NextIteration: Executor = ([x]) => x;
export const Exit = endsLoop(([x]) => x);
export const LoopCond: Executor = ([x]) => x;

export const If = ignoring(
  ['output_shapes'],
  reading([0], ([predicate, ...inputs], {then_branch, else_branch}, run) =>
    callFunction(isTrue(predicate) ? then_branch : else_branch, inputs, run),
  ),
);

export const StatelessIf: Executor = If;

/** An index that no branch has takes the last. */
export const Case = ignoring(
  ['output_shapes'],
  reading([0], ([index, ...inputs], {branches}, run) =>
    callFunction(branches[number(index)] ?? branches.at(-1), inputs, run),
  ),
);

export const StatelessCase: Executor = Case;

export const While = ignoring(
  ['output_shapes', 'parallel_iterations'],
  eager([], (inputs, {cond, body}, run) => repeatWhile(cond, body, inputs, run)),
);

export const StatelessWhile: Executor = While;
export const PartitionedCall = ignoring(['config', 'config_proto', 'executor_type'], (inputs, {f}, run) =>
  callFunction(f, inputs, run),
);
export const StatefulPartitionedCall: Executor = PartitionedCall;
