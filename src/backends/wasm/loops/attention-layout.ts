// What both routines of attention are given, and how a task finds its part.
import {greater, lesser, minus, plus, quotient, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {bits, floats} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import type {Pointer} from '../../../codegen/pointer.js';
import type {Address, Float, Seen} from '../launch.js';

/** A tensor with its strides along the batch and the heads. */
export type Heads = {start: Address; strides: number[]};

export type AttentionArguments = {
  query: Heads;
  key: Heads;
  value: Heads;
  output: Heads;
  bias?: Heads & {queryStride: number; keyStride: number};
  scale: Float;
  /** The batch, the heads, and the tasks of one head. */
  grid: number[];
  /** The query heads of one head of keys. */
  groupSize: number;
  /** The launch does the queries from this one on. */
  firstQuery: number;
  queries: number;
  keys: number;
  causal?: {offset: number; window: number};
};

/** What a model fixes. The code has it as constants, and serves any number of queries and keys. */
export interface AttentionVariant {
  size: number;
  valueSize: number;
  /** The elements from one query, key, value and output to the next. */
  pitches: number[];
  /** Whether the bias is the same for the lanes of a vector. */
  splatsBias: boolean;
  allowsBlindQueries?: boolean;
}

/** Scores start from the least finite float, so that two of minus infinity are never subtracted. */
export const LEAST_SCORE = -3.4028234663852886e38;

/** Some queries of one head. The pointers are at its first query and at key 0, and it sees the keys up to `endKey`. */
export interface AttentionTask extends Record<'query' | 'key' | 'value' | 'output', Pointer> {
  bias?: Pointer;
  firstQuery: Dim;
  queries: Dim;
  firstKey: Dim;
  endKey: Dim;
}

/** Emits `body` for each task, which has up to `width` queries. */
export function forEachHead(
  fn: FunctionBuilder,
  args: Seen<AttentionArguments>,
  {pitches}: AttentionVariant,
  width: number,
  body: (task: AttentionTask) => void,
): void {
  const {bias, causal, keys} = args;
  fn.tasks((task) => {
    const [batch, head, part] = fn.coordinates(task, args.grid);
    const group = fn.let(quotient(head, args.groupSize));
    const firstQuery = fn.let(plus(args.firstQuery, times(part, width)));
    const queries = fn.let(lesser(width, minus(args.queries, firstQuery)));
    const locate = ({start, strides}: Seen<Heads>, which: Dim, offset: Dim = 0): Pointer =>
      fn.cursor(start.at(plus(times(batch, strides[0]), times(which, strides[1]), offset)));
    const clamped = (key: Dim): Dim => fn.let(greater(0, fn.let(lesser(fn.let(key), keys))));
    body({
      query: locate(args.query, head, times(firstQuery, pitches[0])),
      key: locate(args.key, group),
      value: locate(args.value, group),
      output: locate(args.output, head, times(firstQuery, pitches[3])),
      bias: bias && locate(bias, head, times(firstQuery, bias.queryStride)),
      firstQuery,
      queries,
      firstKey: causal ? clamped(minus(plus(firstQuery, causal.offset, 1), causal.window)) : 0,
      endKey: causal ? clamped(plus(firstQuery, causal.offset, queries)) : keys,
    });
  });
}

/** What the weighted sum of the values is multiplied by, given the total of the weights. */
export function normalizerOf(fn: FunctionBuilder, total: Expr, {allowsBlindQueries}: AttentionVariant): Expr {
  const inverse = floats.div(fn.floats(1), total);
  return fn.let(allowsBlindQueries ? bits.drop(inverse, floats.equal(total, fn.floats(0))) : inverse);
}
