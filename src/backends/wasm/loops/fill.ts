import type {DataType} from '../../../core/dtypes.js';
import {sizeOf} from '../../../core/shapes.js';
import {type StridedView, wholeView} from '../../../contracts/geometry/strided-view.js';
import {times} from '../../../codegen/dims.js';
import {ints} from '../../../codegen/instructions.js';
import {type Address, type Launcher, offsetBy, type Operand, type Routine} from '../launch.js';
import {emitWalk, planWalk, type Walk} from './walk.js';

type FillArguments = {to: Address; walk: Walk; step: number; word: number};

const emitFill: Routine<FillArguments, boolean> = (fn, {to, walk, step, word}, isContiguous) => {
  const stride = isContiguous ? 1 : step;
  const vector = fn.let(ints.splat(word));
  emitWalk(fn, walk, [to], [stride], ([out], count) =>
    fn.vectors(count, (_, lanes) => {
      out.store(vector, lanes, stride);
      out.advance(times(fn.lanes, stride));
    }),
  );
};

/** The bits of an element of that dtype. */
export function wordOf(value: number, dtype: DataType): number {
  if (dtype === 'float32') return new Int32Array(Float32Array.of(value).buffer)[0];
  return dtype === 'bool' ? Number(value !== 0) : value | 0;
}

/** Gives one value to every element of `out`, or of a view of it. Memory that is known to be zero is left alone. */
export function fill(
  launcher: Launcher,
  out: Omit<Operand, 'epilogue'>,
  value: number,
  view: StridedView = wholeView(out.shape),
): void {
  const size = sizeOf(view.shape);
  const isZero = Object.is(value, 0);
  if (size === 0 || (isZero && out.isZero)) return;
  const {walk, steps, tasks} = planWalk(view.shape, [view.strides]);

  launcher.launch(
    emitFill,
    steps[0] === 1,
    {to: offsetBy(out, view.offset), walk, step: steps[0], word: wordOf(value, out.dtype)},
    {tasks, cost: 2 * size},
  );
}
