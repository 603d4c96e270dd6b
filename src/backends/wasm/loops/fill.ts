import {sizeOf} from '../../../core/shapes.js';
import {type StridedView, wholeView} from '../../../kernels/geometry/strided-view.js';
import {isKnown, times} from '../code/dims.js';
import {I32} from '../code/encoder.js';
import {i32x4} from '../code/instructions.js';
import {LANES} from '../code/pointer.js';
import {type Address, type Float, launch, offsetBy, type Operand, type Routine} from '../launch.js';
import {emitWalk, planWalk, type Walk} from './walk.js';

type FillArguments = {to: Address; walk: Walk; step: number; value: Float | number};

const emitFill: Routine<FillArguments, boolean> = (fn, {to, walk, step, value}, isContiguous) => {
  const stride = isContiguous ? 1 : step;
  const vector = isKnown(value) || value.type === I32 ? fn.let(i32x4.splat(value)) : value;
  emitWalk(fn, walk, [to], [stride], ([out], count) =>
    fn.vectors(count, (_, lanes) => {
      out.store(vector, lanes, stride);
      out.advance(times(LANES, stride));
    }),
  );
};

/** Gives one value to every element of `out`, or of a view of it. Memory that is known to be zero is left alone. */
export function fill(
  out: Omit<Operand, 'epilogue'>,
  value: number,
  view: StridedView = wholeView(out.shape),
): void {
  const size = sizeOf(view.shape);
  const isZero = Object.is(value, 0);
  if (size === 0 || (isZero && out.isZero)) return;
  const {walk, steps, tasks} = planWalk(view.shape, [view.strides]);
  const word =
    out.dtype === 'float32' ? {float: value} : out.dtype === 'bool' ? Number(value !== 0) : value | 0;
  launch(
    emitFill,
    steps[0] === 1,
    {to: offsetBy(out, view.offset), walk, step: steps[0], value: word},
    {tasks, cost: 2 * size},
  );
}
