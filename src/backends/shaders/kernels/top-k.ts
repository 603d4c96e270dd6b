import {
  add,
  equal,
  type Expression,
  fromBits,
  less,
  lessEqual,
  max,
  min,
  mul,
  or,
  select,
  sub,
} from '../../../formulas/expression.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {TopK} from '../../../contracts/searching.js';
import {topKKernel as cpuTopK} from '../../cpu/kernels/searching.js';
import type {Seen} from '../code/arguments.js';
import type {ShaderBuilder} from '../code/builder.js';
import {isNanByBits, rankOf} from '../code/evaluate.js';
import {all, indexAt, over} from '../code/nodes.js';
import {perElement} from '../dispatch.js';
import {implementBeside} from '../forms.js';
import {asWords, type Operand, temporary} from '../operand.js';
import {gatherRows} from '../routines/rows.js';

/** `listCount` lists for each lane of `x`, of `kept` indices each, become half as many of `keeping`. */
type Round = Record<'x' | 'lists', Operand> &
  Record<'length' | 'listCount' | 'kept' | 'keeping' | 'pairs' | 'isFloat', number>;

/**
 * One round of a merge sort that keeps only the best of each list. Lists hold indices, and -1 past their end.
 * Each place of a merged list finds by bisection how many of those before it come from the left list.
 */
function mergeLists(fn: ShaderBuilder, at: Expression, round: Seen<Round>): Expression {
  const {x, lists, length, listCount, kept, keeping, pairs, isFloat} = round;
  const [lane, pair, place] = fn.coordinates(at, [pairs, keeping]);
  const entry = (side: number, position: Expression): Expression => {
    const list = fn.let(add(mul(pair, 2), side));
    const index = select(
      equal(listCount, length),
      list,
      lists.element(indexAt([lane, list, position], [listCount, kept])),
    );
    return fn.let(select(all([less(list, listCount), less(position, kept)]), index, -1));
  };
  const keyOf = (index: Expression): Expression => {
    const bits = fn.let(x.element(indexAt([lane, index], [length])));
    return select(isFloat, select(isNanByBits(fromBits(bits)), 0x7fffffff, rankOf(fromBits(bits))), bits);
  };
  const outranks = (left: Expression, right: Expression): Expression =>
    or(less(right, 0), all([lessEqual(0, left), lessEqual(keyOf(right), keyOf(left))]));
  const [low, high] = [fn.variable(max(sub(place, kept), 0)), fn.variable(min(place, kept))];
  fn.while(less(low, high), () => {
    const middle = fn.let(over(add(low, high), 2));
    const isPast = fn.let(outranks(entry(0, middle), entry(1, sub(sub(place, 1), middle))));
    low.set(select(isPast, add(middle, 1), low));
    high.set(select(isPast, high, middle));
  });
  const [left, right] = [entry(0, low), entry(1, sub(place, low))];
  return select(outranks(left, right), left, right);
}

export const topKKernel = implementBeside(TopK, cpuTopK, ({x}, {k}, [values, indices]) => {
  const {outer, length} = lanesAlong(x.shape, -1);
  const merge = (lists: Operand, listCount: number, kept: number): void => {
    const [pairs, keeping] = [Math.ceil(listCount / 2), Math.min(2 * kept, k)];
    const merged = pairs > 1 ? temporary([outer, pairs, keeping], 'int32') : indices;
    const isFloat = Number(x.dtype === 'float32');
    const round = {x: asWords(x), lists, length, listCount, kept, keeping, pairs, isFloat};
    perElement(merged, {name: 'merge'}, round, mergeLists);
    if (pairs > 1) merge(merged, pairs, keeping);
  };
  merge(temporary([0], 'int32'), length, 1);
  gatherRows(x, indices, {outer: 1, length, inner: 1, count: k}, values);
});
