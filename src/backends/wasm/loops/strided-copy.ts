import {sizeOf} from '../../../core/shapes.js';
import {type StridedView, wholeView} from '../../../kernels/geometry/strided-view.js';
import {times} from '../code/dims.js';
import {LANES} from '../code/pointer.js';
import {type Address, launch, offsetBy, type Routine} from '../launch.js';
import {emitWalk, planWalk, type Walk} from './walk.js';

type CopyArguments = {ends: Address[]; walk: Walk; steps: number[]};

/** The variant says, for the source and the destination, whether a run is contiguous. */
const emitCopy: Routine<CopyArguments, boolean[]> = (fn, {ends, walk, steps}, isContiguous) => {
  const [fromStep, toStep] = steps.map((step, end) => (isContiguous[end] ? 1 : step));
  emitWalk(fn, walk, ends, [fromStep, toStep], ([from, to], count) =>
    fn.vectors(count, (_, lanes) => {
      to.store(from.load(lanes, fromStep), lanes, toStep);
      from.advance(times(LANES, fromStep));
      to.advance(times(LANES, toStep));
    }),
  );
};

/** Copies the elements of a view of `x` to a view of `out` of the same shape, by default all of it in order. */
export function stridedCopy(x: Address, from: StridedView, out: Address, to = wholeView(from.shape)): void {
  const size = sizeOf(from.shape);
  if (size === 0) return;
  const {walk, steps, tasks} = planWalk(from.shape, [from.strides, to.strides]);
  const ends = [offsetBy(x, from.offset), offsetBy(out, to.offset)];
  launch(
    emitCopy,
    steps.map((step) => step === 1),
    {ends, walk, steps},
    {tasks, cost: 4 * size},
  );
}
