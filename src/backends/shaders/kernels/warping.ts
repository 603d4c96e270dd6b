import {
  add,
  convert,
  div,
  type Expression,
  floor,
  fromBits,
  less,
  lessEqual,
  max,
  min,
  mul,
  neg,
  or,
  select,
  sub,
  type Term,
  trunc,
} from '../../../formulas/expression.js';
import {clamp, odd} from '../../../formulas/functions/floats.js';
import {getImageCenter, rotationFill} from '../../../contracts/geometry/resampling.js';
import {CropAndResize, type FillMode, RotateWithOffset, Transform} from '../../../contracts/resampling.js';
import type {Argument, Seen} from '../code/arguments.js';
import {evaluate} from '../code/evaluate.js';
import {all, indexAt, isWithin, lane, vector} from '../code/nodes.js';
import {perElement} from '../dispatch.js';
import {implement} from '../forms.js';
import {bitsOf, type Operand} from '../operand.js';
import {checkIndices} from '../routines/rows.js';

/** The image of the batch that an output pixel samples, and formulas for the row and the column. NaN is outside. */
type Locate<A> = (
  args: Seen<A>,
  pixel: Expression[],
  axes: {size: Expression; samples: Expression}[],
) => Expression[];

/** Fills each output pixel by bilinear sampling. Outside lies `fillOf(channel)`, one value from channel 3 on. */
function warp<A extends Argument>(
  out: Operand,
  {name, image, fillOf}: {name: string; image: Operand; fillOf: (channel: number) => number},
  own: A,
  locate: Locate<A>,
): void {
  const fills = [0, 1, 2, 3].map((channel) => bitsOf(fillOf(channel)));
  const args = {own, image, shape: image.shape, outSize: out.shape.slice(1, 3), fills};
  perElement(out, {name}, args, (fn, at, {own, image, shape, outSize, fills}) => {
    const [index, row, column, channel] = fn.coordinates(at, [...outSize, shape[3]]);
    const axes = outSize.map((samples, axis) => ({size: convert(shape[axis + 1], 'float'), samples}));
    const [source, ...place] = locate(own, [index, convert(row, 'float'), convert(column, 'float')], axes);
    // `max` ignores a NaN that comes second, which leaves a coordinate that is outside every image.
    const [y, x] = place.map((formula) => evaluate(fn, min(max(-2, formula), 1e9)));
    const corner = [source, convert(floor(y), 'int'), convert(floor(x), 'int')].map((each) => fn.let(each));
    const fill = fn.let(fromBits(lane(fn.let(vector(fills)), min(channel, 3))));
    const read = (down: number, across: number): Expression => {
      const pixel = [corner[0], add(corner[1], down), add(corner[2], across)];
      const inside = all(pixel.map((coordinate, axis) => isWithin(coordinate, 0, shape[axis])));
      return fn.let(select(inside, image.element(indexAt([...pixel, channel], shape.slice(1))), fill));
    };
    const blend = (low: Expression, high: Expression, at: Expression): Expression =>
      fn.let(select(less(floor(at), at), add(low, mul(sub(high, low), sub(at, floor(at)))), low));
    return blend(blend(read(0, 0), read(0, 1), x), blend(read(1, 0), read(1, 1), x), y);
  });
}

export const cropAndResizeKernel = implement(CropAndResize, ({image, boxes, boxInd}, attrs, out) => {
  checkIndices(boxInd, [image.shape[0]]);
  const work = {name: 'crop', image, fillOf: () => attrs.extrapolationValue};
  const args = {boxes, boxInd, isNearest: Number(attrs.method === 'nearest')};
  warp(out, work, args, ({boxes, boxInd, isNearest}, [box, ...pixel], axes) => {
    const place = axes.map(({size, samples}, axis) => {
      const [start, end] = [axis, axis + 2].map((corner) => boxes.element(add(mul(box, 4), corner)));
      const last = sub(size, 1);
      const [from, to] = [mul(start, last), mul(end, last)];
      const pitch = div(mul(sub(end, start), last), sub(samples, 1));
      const rounded = select(
        less(1, samples),
        add(from, mul(pixel[axis], pitch)),
        mul(mul(add(start, end), 0.5), last),
      );
      // Rounding can carry the last sample out of its box, and so out of the image.
      const at = clamp(rounded, min(from, to), max(from, to));
      return select(all([lessEqual(0, at), lessEqual(at, last)]), select(isNearest, roundUp(at), at), NaN);
    });
    return [boxInd.element(box), ...place];
  });
});

function roundUp(place: Expression): Expression {
  return floor(add(place, 0.5));
}

/** Brings a coordinate that is outside an axis back into it. TensorFlow counts wraps in steps of `size - 1`. */
function bringInside(place: Expression, size: Expression, mode: FillMode): Expression {
  if (mode === 'constant') return place;
  const [last, period] = [sub(size, 1), mul(size, 2)];
  const rest = sub(place, mul(period, trunc(div(place, period))));
  const fromBelow = select(less(rest, neg(size)), add(rest, period), sub(neg(rest), 1));
  const moved = {
    nearest: place,
    wrap: sub(place, mul(size, sub(trunc(div(place, last)), less(place, 0)))),
    reflect: select(less(rest, 0), fromBelow, select(less(rest, size), rest, sub(sub(period, rest), 1))),
  };
  const isOutside = all([less(0, last), or(less(place, 0), less(last, place))]);
  return clamp(select(isOutside, moved[mode], place), 0, last);
}

export const transformKernel = implement(Transform, ({image, transforms}, attrs, out) => {
  const work = {name: 'transform', image, fillOf: () => attrs.fillValue};
  const [step, isNearest] = [transforms.shape[0] === 1 ? 0 : 8, Number(attrs.interpolation === 'nearest')];
  warp(out, work, {transforms, step, isNearest, mode: attrs.fillMode}, (args, [index, y, x], axes) => {
    const entry = (at: number): Term =>
      at < 8 ? args.transforms.element(add(mul(index, args.step), at)) : 1;
    const project = (at: number): Expression =>
      add(add(mul(entry(at), x), mul(entry(at + 1), y)), entry(at + 2));
    const scale = project(6);
    const place = axes.map(({size}, axis) => {
      const at = bringInside(div(project(3 - 3 * axis), scale), size, args.mode);
      return select(scale, select(args.isNearest, odd(at, roundUp), at), NaN);
    });
    return [index, ...place];
  });
});

export const rotateWithOffsetKernel = implement(
  RotateWithOffset,
  ({image}, {radians, fillValue, center}, out) => {
    const work = {name: 'rotate', image, fillOf: (channel: number) => rotationFill(fillValue, channel)};
    const floats = [
      Math.sin(radians),
      Math.cos(radians),
      ...getImageCenter(center, image.shape[1], image.shape[2]),
    ];
    const words = floats.map((value) => bitsOf(value));
    warp(out, work, words, (words, [index, row, column]) => {
      const [sin, cos, centerX, centerY] = words.map((bits) => fromBits(bits));
      const [x, y] = [sub(column, centerX), sub(row, centerY)];
      const place = [
        add(add(mul(x, sin), mul(y, cos)), centerY),
        add(sub(mul(x, cos), mul(y, sin)), centerX),
      ];
      return [index, ...place.map(roundUp)];
    });
  },
);
