// Nodes that only look at values. One without outputs may still be listed as a model's, so each gives something.
import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Node} from '../../../graph/graph.js';
import {number, valuesOf} from '../../../graph/values.js';
import {eager, everyInput, type Executor, reading} from '../executor.js';

/** The first values of each tensor, or all of them for a negative `count`. */
function summary(data: Tensor[], count: number): string {
  const shown = (each: Tensor, limit = count < 0 ? each.size : count): string =>
    `[${valuesOf(each).slice(0, limit).join(' ')}${each.size > limit ? '...' : ''}]`;
  return data.map((each) => shown(each)).join('');
}

/** One whose condition follows from shapes and weights costs a compiled program nothing. */
export const Assert = reading([0], ([condition, ...data], {summarize = 3}) =>
  number(condition) ? condition : fail(`its assertion failed: ${summary(data, summarize)}`),
);

export const CheckNumerics = eager([0], ([x], {message = ''}) => {
  const stray = valuesOf(x).find((value) => !Number.isFinite(value));
  return stray === undefined ? x : fail(`${message}: the tensor holds ${stray}.`);
});

export const CheckNumericsV2: Executor = CheckNumerics;

export const PrintV2 = eager([0], ([text], {output_stream = 'stderr', end = '\n'}) => {
  if (output_stream.startsWith('file://'))
    fail(`its attribute output_stream=${output_stream} is not supported.`);
  console[output_stream === 'stdout' ? 'log' : 'warn'](`${number(text)}${end}`.replace(/\n$/, ''));
  return text;
});

const printed = new WeakMap<Node, number>();

export const Print = eager(
  (inputs) => everyInput(inputs).slice(1),
  ([x, ...data], {message = '', summarize = 3, first_n = -1}, _, node) => {
    const count = printed.get(node) ?? 0;
    if (count === first_n) return x;
    printed.set(node, count + 1);
    console.log(`${message}${summary(data, summarize)}`);
    return x;
  },
);
