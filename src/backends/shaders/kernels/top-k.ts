import {lanesAlong} from '../../../kernels/geometry/lanes.js';
import {TopK} from '../../../kernels/searching.js';
import {topKKernel as cpuTopK} from '../../cpu/kernels/searching.js';
import {type Operand, perElement, temporary} from '../dispatch.js';
import {implementBeside} from '../forms.js';
import {gatherRows} from '../routines/rows.js';

/**
 * One round of a merge sort that keeps only the best of each list. Lists hold indices, and -1 past their end.
 * Each place of a merged list finds by bisection how many of those before it come from the left list.
 */
const MERGE = `int keyOf(int lane, int index) {
  int bits = xInt(lane * steps + index);
  int magnitude = bits & 0x7fffffff;
  return select(bits, select(select(magnitude, -magnitude, bits < 0), 0x7fffffff, magnitude > 0x7f800000), isFloat == 1);
}
int entry(int lane, int list, int place) {
  int index = select(listsInt((lane * listCount + list) * kept + place), list, listCount == steps);
  return select(-1, index, list < listCount && place < kept);
}
bool outranks(int lane, int left, int right) {
  return right < 0 || (left >= 0 && keyOf(lane, left) >= keyOf(lane, right));
}
int element(int at) {
  int place = at % keeping;
  int lane = at / keeping / ((listCount + 1) >> 1);
  int list = 2 * (at / keeping % ((listCount + 1) >> 1));
  int low = max(0, place - kept);
  int high = min(place, kept);
  while (low < high) {
    int middle = (low + high) >> 1;
    if (outranks(lane, entry(lane, list, middle), entry(lane, list + 1, place - 1 - middle))) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  int left = entry(lane, list, low);
  int right = entry(lane, list + 1, place - low);
  return select(right, left, outranks(lane, left, right));
}`;

export const topKKernel = implementBeside(TopK, cpuTopK, ({x}, {k}, [values, indices]) => {
  const {outer, length} = lanesAlong(x.shape, -1);
  const merge = (lists: Operand, listCount: number, kept: number): void => {
    const [pairs, keeping] = [Math.ceil(listCount / 2), Math.min(2 * kept, k)];
    const merged = pairs > 1 ? temporary([outer, pairs, keeping], 'int32') : indices;
    perElement(
      MERGE,
      {x, lists},
      {steps: length, listCount, kept, keeping, isFloat: Number(x.dtype === 'float32')},
      merged,
    );
    if (pairs > 1) merge(merged, pairs, keeping);
  };
  merge(temporary([0]), length, 1);
  gatherRows(x, indices, {outer: 1, length, inner: 1, count: k}, values);
});
