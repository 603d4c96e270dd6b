import type {KernelConfig} from '../../../core/kernel-registry.js';
import {add, type Expression, fromBits, mul, mulAdd, sub} from '../../../formulas/expression.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {linearTable, nearestTable, type ResizeOptions} from '../../../contracts/geometry/resampling.js';
import * as contracts from '../../../contracts/resampling.js';
import {indexAt, lanesIn} from '../code/nodes.js';
import {perElement} from '../dispatch.js';
import {implement} from '../forms.js';
import {bitsOf, type Operand, table, temporary} from '../operand.js';

/** The input pixels that one output pixel takes along an axis, each with its weight. */
type Shares = [index: number, weight: number][];
type SharesOf = (inLength: number, outLength: number, options: ResizeOptions) => Shares[];

const linearShares: SharesOf = (...axis) => {
  const {lower, upper, fraction} = linearTable(...axis);
  return Array.from(fraction, (part, at): Shares => [
    [lower[at], 1 - part],
    [upper[at], part],
  ]);
};

const nearestShares: SharesOf = (...axis) =>
  Array.from(nearestTable(...axis), (index): Shares => [[index, 1]]);

function resize(images: Operand, sharesOf: SharesOf, options: ResizeOptions, out: Operand): void {
  const [[, height, width, channels], [, rows, columns]] = [images.shape, out.shape];
  // A vector for each row and then each column: the two pixels that it lies between, and the bits of how far.
  const words = [width * channels, channels].flatMap((stride, axis) =>
    sharesOf(images.shape[axis + 1], out.shape[axis + 1], options).flatMap(
      ([[lower], [upper, part] = [lower, 0]]) => [lower * stride, upper * stride, bitsOf(part), 0],
    ),
  );
  const [places, isNearest] = [table(Int32Array.from(words)), sharesOf === nearestShares];
  const args = {images, places, isNearest, rows, columns, channels, size: height * width * channels};
  perElement(out, {name: 'resize', run: channels}, args, (fn, at, seen) => {
    const {images, places, isNearest, rows, columns, channels, size} = seen;
    const [image, row, column, channel] = fn.coordinates(at, [rows, columns, channels]);
    const [[top, bottom, down], [left, right, across]] = [row, add(rows, column)].map((place) =>
      lanesIn(fn.let(places.load(mul(place, 4), 4))),
    );
    const start = fn.let(indexAt([image, channel], [size]));
    const read = (y: Expression, x: Expression): Expression => fn.let(images.load(add(add(start, y), x)));
    const blend = (low: Expression, high: Expression, part: Expression): Expression =>
      fn.let(mulAdd(sub(high, low), fromBits(part), low));
    if (isNearest) return read(top, left);
    const [above, below] = [top, bottom].map((y) => blend(read(y, left), read(y, right), across));
    return blend(above, below, down);
  });
}

export const resizeBilinearKernel = implement(contracts.ResizeBilinear, ({images}, attrs, out) =>
  resize(images, linearShares, attrs, out),
);

export const resizeNearestNeighborKernel = implement(
  contracts.ResizeNearestNeighbor,
  ({images}, attrs, out) => resize(images, nearestShares, attrs, out),
);

/** Along one axis, gives each input pixel the weighted sum of the gradients of the output pixels that took from it. */
function collect(dy: Operand, axis: number, shares: Shares[], out: Operand): void {
  const {length, inner} = lanesAlong(out.shape, axis);
  const takers = Array.from({length}, (): number[] => []);
  shares.forEach((taken, taker) =>
    taken.forEach(([index, weight]) => takers[index].push(taker, bitsOf(weight))),
  );
  let end = length + 1;
  const bounds = [end, ...takers.map((pairs) => (end += pairs.length))];
  const lists = table(Int32Array.from(bounds.concat(takers.flat())));
  const args = {dy, takers: lists, inner, length, outLength: shares.length};
  const work = {name: 'collect', run: inner, steps: (6 * shares.length) / length};
  perElement(out, work, args, (fn, at, {dy, takers, inner, length, outLength}) => {
    const [plane, index, column] = fn.coordinates(at, [length, inner]);
    const sum = fn.accumulator('float');
    fn.range(takers.element(index), takers.element(add(index, 1)), 2, (pair) => {
      const gradient = dy.load(indexAt([plane, takers.element(pair), column], [outLength, inner]));
      sum.add(mul(fromBits(takers.element(add(pair, 1))), gradient));
    });
    return sum;
  });
}

function resizeGrad(contract: contracts.ResizeGrad, sharesOf: SharesOf): KernelConfig {
  return implement(contract, ({dy}, attrs, out) => {
    const rows = temporary([dy.shape[0], out.shape[1], ...dy.shape.slice(2)]);
    collect(dy, 1, sharesOf(out.shape[1], dy.shape[1], attrs), rows);
    collect(rows, 2, sharesOf(out.shape[2], dy.shape[2], attrs), out);
  });
}

export const resizeBilinearGradKernel = resizeGrad(contracts.ResizeBilinearGrad, linearShares);

export const resizeNearestNeighborGradKernel = resizeGrad(contracts.ResizeNearestNeighborGrad, nearestShares);
