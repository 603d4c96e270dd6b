import {fail} from '../../../core/errors.js';
import {checkLimit, parseAxes} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {number, numbers} from '../../../graph/values.js';
import {gather} from '../../../ops/gathering.js';
import {mirrorPad, pad} from '../../../ops/padding.js';
import {slice} from '../../../ops/slicing.js';
import {choose, listOf} from '../arguments.js';
import {reading} from '../executor.js';
import {integers} from '../indices.js';

const wrapped = (index: number, length: number): number => ((index % length) + length) % length;

/** The place on an axis that each mode reads for one outside it. */
const SOURCES: Record<string, ((index: number, length: number) => number) | undefined> = {
  constant: undefined,
  edge: (index, length) => Math.min(Math.max(index, 0), length - 1),
  reflect: (index, length) => length - 1 - Math.abs(wrapped(index, 2 * length - 2 || 1) - length + 1),
  wrap: wrapped,
};

/** Pads some axes, whose amounts before come first. One below zero cuts. */
function padded(x: Tensor, axes: number[], amounts: number[], mode: string, value: number): Tensor {
  if (amounts.length !== 2 * axes.length)
    fail(`${axes.length} axes need twice as many pads, but got ${amounts}.`);
  const pairs = x.shape.map((_, axis) =>
    axes.includes(axis) ? [0, axes.length].map((side) => amounts[side + axes.indexOf(axis)]) : [0, 0],
  );
  const cuts = pairs.map((pair) => pair.map((amount) => Math.max(-amount, 0)));
  const lengths = cuts.map(([before, after], axis) => x.shape[axis] - before - after);
  if (lengths.some((length) => length < 0))
    fail(`the pads ${amounts} cut more than the shape [${x.shape}] has.`);
  const kept = cuts.flat().some(Boolean)
    ? slice(
        x,
        cuts.map(([before]) => before),
        lengths,
      )
    : x;
  const paddings = pairs.map((pair) => pair.map((amount) => Math.max(amount, 0)));
  const sourceOf = choose('mode', mode, SOURCES);
  if (!sourceOf) return pad(kept, paddings, value);
  if (mode === 'reflect' && paddings.every((pair, axis) => Math.max(...pair) < lengths[axis]))
    return mirrorPad(kept, paddings, mode);
  return paddings.reduce((y, [before, after], axis) => {
    const length = checkLimit(before + lengths[axis] + after, 'places');
    return before + after > 0
      ? gather(y, integers(Array.from({length}, (_, at) => sourceOf(at - before, lengths[axis]))), axis)
      : y;
  }, kept);
}

export const Pad = reading([1, 2, 3], ([x, amounts, constant, axes], {mode = 'constant', pads, value = 0}) =>
  padded(
    x,
    parseAxes(listOf(axes), x.rank),
    listOf(amounts, pads) ?? [],
    mode,
    constant?.size ? number(constant) : (value as number),
  ),
);

export const CenterCropPad = reading([1], ([x, shape], attrs) => {
  const axes = parseAxes(attrs.axes, x.rank);
  const changes = numbers(shape).map((length, at) => length - x.shape[axes[at]]);
  const before = changes.map((change) => Math.trunc(change / 2));
  return padded(x, axes, [...before, ...changes.map((change, at) => change - before[at])], 'constant', 0);
});
