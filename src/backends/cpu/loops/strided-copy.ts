import type {HostTensor} from '../../../core/kernel-forms.js';
import {collapseAxes, type StridedView, wholeView} from '../../../contracts/geometry/strided-view.js';

/**
 * Calls `visit` for each element of `shape`, in order, with its offset under each set of strides. The array of
 * offsets is reused.
 */
export function forEachOffset(
  shape: number[],
  strideSets: number[][],
  visit: (offsets: number[]) => void,
): void {
  const {shape: lengths, strides} = collapseAxes(shape, strideSets);
  const offsets = strides.map(() => 0);
  const walk = (axis: number): void => {
    const length = lengths[axis];
    for (let index = 0; index < length; index++) {
      if (axis === lengths.length - 1) visit(offsets);
      else walk(axis + 1);
      for (let set = 0; set < offsets.length; set++) offsets[set] += strides[set][axis];
    }
    for (let set = 0; set < offsets.length; set++) offsets[set] -= length * strides[set][axis];
  };
  walk(0);
}

/** Copies the elements of a view of `x` to a view of `out` of the same shape, by default all of it in order. */
export function stridedCopy(
  x: HostTensor,
  from: StridedView,
  out: HostTensor,
  to = wholeView(from.shape),
): void {
  const {shape, strides} = collapseAxes(from.shape, [from.strides, to.strides]);
  const run = shape.pop() as number;
  const [fromStep, toStep] = strides.map((set) => set.pop() as number);
  const [source, target] = [x.values, out.values];
  forEachOffset(shape, strides, (offsets) => {
    const [read, write] = [from.offset + offsets[0], to.offset + offsets[1]];
    for (let index = 0; index < run; index++)
      target[write + index * toStep] = source[read + index * fromStep];
  });
}
