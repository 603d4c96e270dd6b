// Where crops, transforms and rotations sample. Nothing here is fused, so that it rounds as on every other backend.
import {getImageCenter, rotationFill} from '../../../contracts/geometry/resampling.js';
import {
  refuseBoxIndex,
  type CropAttrs,
  type FillMode,
  type RotateAttrs,
  type TransformAttrs,
} from '../../../contracts/resampling.js';
import {isLess, isWithin, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {bits, floats, i32, masks} from '../../../codegen/instructions.js';
import type {Expr} from '../../../codegen/ir.js';
import type {Address, Float, Launcher, Operand, Routine} from '../launch.js';
import {emitSampling, isInside, planSampling, type Sampling, toFloats} from './sampling.js';

const {add, sub, mul, div, less, lessEqual, trunc} = floats;
const {select} = bits;

/** Rounds halves up. */
function roundUp(fn: FunctionBuilder, value: Expr): Expr {
  const place = fn.let(value);
  const whole = fn.let(floats.floor(place));
  return add(whole, bits.keep(fn.floats(1), lessEqual(fn.floats(0.5), sub(place, whole))));
}

/** Rounds halves away from zero. */
function roundAway(fn: FunctionBuilder, value: Expr): Expr {
  const place = fn.let(value);
  return bits.or(roundUp(fn, floats.abs(place)), bits.and(place, fn.floats(-0)));
}

const emitBoxCheck: Routine<{boxInd: Address; count: number; batch: number}> = (fn, {boxInd, count, batch}) =>
  fn.repeat(count, (box) => {
    const index = fn.let(boxInd.at(box).loadInt());
    fn.when(i32.isZero(isWithin(index, batch)), () => fn.fault(index));
  });

const emitCrop: Routine<{sampling: Sampling; boxes: Address; boxInd: Address}, boolean> = (
  fn,
  {sampling, boxes, boxInd},
  isNearest,
) =>
  emitSampling(fn, sampling, isNearest, (box, row) => {
    const [alongY, alongX] = [0, 1].map((axis) => {
      const [start, end] = [axis, axis + 2].map((corner) =>
        fn.let(boxes.at(times(4, box)).at(corner).loadSplat()),
      );
      const [last, gaps] = [sampling.inShape, sampling.outShape].map((shape) =>
        fn.let(toFloats(plus(shape[axis + 1], -1))),
      );
      const isSpan = fn.let(masks.splat(i32.sub(0, isLess(1, sampling.outShape[axis + 1]))));
      const origin = fn.let(mul(select(start, mul(fn.floats(0.5), add(start, end)), isSpan), last));
      const pitch = fn.let(bits.keep(div(mul(sub(end, start), last), gaps), isSpan));
      // Rounding can carry the last sample out of its box, and so out of the image.
      const [low, high] = [floats.min, floats.max].map((pick) => fn.let(mul(pick(start, end), last)));
      return (step: Expr): Expr => {
        const place = fn.let(floats.min(floats.max(add(origin, mul(step, pitch)), low), high));
        return select(isNearest ? roundUp(fn, place) : place, fn.floats(NaN), isInside(fn, place, last));
      };
    });
    const y = fn.let(alongY(row));
    return {image: boxInd.at(box).loadInt(), locate: (columns) => [y, alongX(columns)]};
  });

export function cropAndResize(
  launcher: Launcher,
  image: Operand,
  boxes: Operand,
  boxInd: Operand,
  attrs: CropAttrs,
  out: Operand,
): void {
  const batch = image.shape[0];
  launcher.launch(
    emitBoxCheck,
    undefined,
    {boxInd, count: out.shape[0], batch},
    {onFault: ([index]) => refuseBoxIndex(index, batch)},
  );
  const [sampling, work] = planSampling(launcher, image, out, () => attrs.extrapolationValue);
  launcher.launch(emitCrop, attrs.method === 'nearest', {sampling, boxes, boxInd}, work);
}

/** Brings coordinates that are outside an axis back into it. */
function bringInside(fn: FunctionBuilder, place: Expr, length: Expr, mode: FillMode): Expr {
  if (mode === 'constant') return place;
  const [zero, one] = [fn.floats(0), fn.floats(1)];
  const last = fn.let(sub(length, one));
  let moved = place;
  if (mode === 'reflect') {
    const period = fn.let(add(length, length));
    const rest = fn.let(sub(place, mul(period, trunc(div(place, period)))));
    const fromBelow = select(add(rest, period), sub(floats.neg(rest), one), less(rest, floats.neg(length)));
    moved = select(
      fromBelow,
      select(rest, sub(sub(period, rest), one), less(rest, length)),
      less(rest, zero),
    );
  } else if (mode === 'wrap') {
    const turns = sub(trunc(div(place, floats.max(last, one))), bits.keep(one, less(place, zero)));
    moved = select(place, sub(place, mul(length, turns)), isInside(fn, place, last));
  }
  return floats.min(floats.max(moved, zero), last);
}

type TransformVariant = Pick<TransformAttrs, 'interpolation' | 'fillMode'>;

const emitTransform: Routine<{sampling: Sampling; transforms: Address; step: number}, TransformVariant> = (
  fn,
  {sampling, transforms, step},
  {interpolation, fillMode},
) =>
  emitSampling(fn, sampling, interpolation === 'nearest', (image, row) => {
    const matrix = fn.cursor(transforms.at(times(image, step)));
    const entry = (index: number): Expr => (index === 8 ? fn.floats(1) : matrix.at(index).loadSplat());
    const locate = (columns: Expr): Expr[] => {
      const project = (first: number): Expr =>
        fn.let(add(add(mul(entry(first), columns), mul(entry(first + 1), row)), entry(first + 2)));
      const scale = project(6);
      // Where the scale is zero, all bits are set, which is NaN.
      const divisor = fn.let(bits.fill(scale, floats.equal(scale, fn.floats(0))));
      return [3, 0].map((first, axis) => {
        const place = bringInside(
          fn,
          fn.let(div(project(first), divisor)),
          fn.let(toFloats(sampling.inShape[axis + 1])),
          fillMode,
        );
        return interpolation === 'nearest' ? roundAway(fn, place) : place;
      });
    };
    return {image, locate};
  });

export function transform(
  launcher: Launcher,
  image: Operand,
  transforms: Operand,
  {interpolation, fillMode, fillValue}: TransformAttrs,
  out: Operand,
): void {
  const [sampling, work] = planSampling(launcher, image, out, () => fillValue);
  launcher.launch(
    emitTransform,
    {interpolation, fillMode},
    {sampling, transforms, step: transforms.shape[0] === 1 ? 0 : 8},
    work,
  );
}

const emitRotation: Routine<{sampling: Sampling; numbers: Float[]}> = (
  fn,
  {sampling, numbers: [sin, cos, centerX, centerY]},
) =>
  emitSampling(fn, sampling, true, (image, row) => ({
    image,
    locate(columns): Expr[] {
      const [x, y] = [fn.let(sub(columns, centerX)), fn.let(sub(row, centerY))];
      return [add(add(mul(x, sin), mul(y, cos)), centerY), add(sub(mul(x, cos), mul(y, sin)), centerX)].map(
        (place) => roundUp(fn, place),
      );
    },
  }));

export function rotate(
  launcher: Launcher,
  image: Operand,
  {radians, fillValue, center}: RotateAttrs,
  out: Operand,
): void {
  const [sampling, work] = planSampling(launcher, image, out, (channel) => rotationFill(fillValue, channel));
  const numbers = [
    Math.sin(radians),
    Math.cos(radians),
    ...getImageCenter(center, image.shape[1], image.shape[2]),
  ];
  launcher.launch(emitRotation, undefined, {sampling, numbers: numbers.map((float) => ({float}))}, work);
}
