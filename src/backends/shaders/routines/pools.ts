// Pools, dilations and their gradients, on images with their channels last.
import {sizeOf} from '../../../core/shapes.js';
import {
  add,
  div,
  equal,
  type Expression,
  less,
  lessEqual,
  max,
  select,
} from '../../../formulas/expression.js';
import type {Window} from '../../../contracts/geometry/window.js';
import {lowestValue} from '../../../contracts/pooling.js';
import type {Argument, Seen} from '../code/arguments.js';
import type {ShaderBuilder} from '../code/builder.js';
import {evaluate} from '../code/evaluate.js';
import {bitsAs, indexAt} from '../code/nodes.js';
import {MAX_TURNS, perElement} from '../dispatch.js';
import {bitsOf, type Operand, temporary} from '../operand.js';
import {forEachTap, pixelsUnder, windowArguments} from './window.js';

/** Runs `body` for each tap that reads something, with the index of that and of the tap's weight. */
type Visit = (body: (read: Expression, weight: Expression) => void) => void;

/** Fills `out` with what `compute` makes of each element's window. With `isScalar` it cannot take a vector of channels. */
function perWindow<A extends Argument>(
  out: Operand,
  {name, window, backward, isScalar}: {name: string; window: Window; backward?: boolean; isScalar?: boolean},
  own: A,
  compute: (fn: ShaderBuilder, visit: Visit, args: Seen<A>, at: Expression) => Expression,
): void {
  const work = {name, run: isScalar ? 1 : window.inChannels, steps: sizeOf(window.filter)};
  const args = {own, window: windowArguments(window, backward), channels: window.inChannels};
  perElement(out, work, args, (fn, at, {own, window, channels}) => {
    const [pixel, channel] = fn.coordinates(at, [channels]);
    const pixelAt = pixelsUnder(fn, window, pixel);
    const indexOf = (row: Expression): Expression => indexAt([row, channel], [channels]);
    const visit: Visit = (body) =>
      forEachTap(fn, window, (tap, tapIndex) => {
        const source = pixelAt(tap);
        fn.when(lessEqual(0, source), () => body(fn.let(indexOf(source)), indexOf(tapIndex)));
      });
    return compute(fn, visit, own, at);
  });
}

/** The greatest `x`, or `x + filter`, in each window. With a `period`, its index in `x` modulo that, or -1 if there is none. */
export function maxima(x: Operand, window: Window, out: Operand, filter?: Operand, period?: number): void {
  const args = {x, filter, period, lowest: bitsOf(lowestValue(x.dtype), x.dtype)};
  perWindow(out, {name: 'maxima', window, isScalar: period !== undefined}, args, (fn, visit, seen) => {
    const {x, filter, period, lowest} = seen;
    const [best, winner] = [fn.variable(bitsAs(x.kind, lowest), fn.lanes), fn.variable(-1)];
    visit((read, weight) => {
      const value = fn.let(filter ? add(x.load(read), filter.load(weight)) : x.load(read));
      const wins = evaluate(fn, less(best, value));
      best.set(select(wins, value, best));
      if (period) winner.set(select(wins, read, winner));
    });
    return period ? select(less(winner, 0), winner, fn.coordinates(winner, [period])[1]) : best;
  });
}

/** The index in `x` of each of those maxima. */
export function locateMaxima(x: Operand, window: Window, filter?: Operand): Operand {
  const winners = temporary(window.outShape, 'int32');
  maxima(x, window, winners, filter, x.block.size);
  return winners;
}

/** Gives each element of the input the gradients of the windows that it won. */
export function routeToWinners(dy: Operand, winners: Operand, window: Window, out: Operand): void {
  const work = {name: 'route', window, backward: true, isScalar: true};
  perWindow(out, work, {dy, winners}, (fn, visit, {dy, winners}, at) => {
    const sum = fn.accumulator('float');
    visit((read) => sum.add(select(equal(winners.load(read), at), dy.load(read), 0)));
    return sum;
  });
}

export function averages(x: Operand, window: Window, out: Operand): void {
  perWindow(out, {name: 'averages', window}, x, (fn, visit, x) => {
    const [sum, found] = [fn.accumulator('float'), fn.variable(0)];
    visit((read) => {
      sum.add(x.load(read));
      found.add(1);
    });
    return div(sum, max(found, 1));
  });
}

/** Runs a pool. It takes a window that is too long for one invocation one axis at a time. */
export function poolByAxes(pool: typeof averages, x: Operand, window: Window, out: Operand): void {
  if (sizeOf(window.filter) <= 4 * MAX_TURNS) return pool(x, window, out);
  window.filter.reduce((source, _, axis) => {
    const only = (list: number[], rest: number): number[] =>
      list.map((each, at) => (at === axis ? each : rest));
    const doneBefore = (end: number): number[] => [
      ...window.output.slice(0, end),
      ...window.input.slice(end),
    ];
    const [input, output] = [doneBefore(axis), doneBefore(axis + 1)];
    const [filter, strides] = [only(window.filter, 1), only(window.strides, 1)];
    const result =
      axis < filter.length - 1 ? temporary([window.batch, ...output, window.inChannels], x.dtype) : out;
    pool(source, {...window, input, output, filter, strides, padBefore: only(window.padBefore, 0)}, result);
    return result;
  }, x);
}

/** Shares each gradient among the taps of its window. */
export function spreadEvenly(dy: Operand, window: Window, out: Operand): void {
  const shares = temporary(dy.shape);
  perWindow(shares, {name: 'shares', window}, dy, (fn, visit, dy, at) => {
    const found = fn.variable(0);
    visit(() => found.add(1));
    return div(dy.load(at), max(found, 1));
  });
  perWindow(out, {name: 'sums', window, backward: true}, shares, (fn, visit, shares) => {
    const sum = fn.accumulator('float');
    visit((read) => sum.add(shares.load(read)));
    return sum;
  });
}
