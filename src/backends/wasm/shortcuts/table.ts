import {failIndex} from '../../../contracts/checks.js';
import type {Shortcut} from '../launch.js';

/** Shorter rows take longer to find in JavaScript than to copy. */
const SHORTEST_ROW = 16;

/** A gather of a few rows of a weight, such as a table of embeddings, takes them from its file. */
export const tableShortcut: Shortcut = {
  rows(launcher, x, indices, {batch, outer, length, inner, count}, out) {
    if (!x.form || batch * outer > 1 || inner < SHORTEST_ROW || count > length) return false;
    const {dtype} = x;
    launcher.onHost(x, [indices, out], (table, heap, [picks, to]) => {
      for (let row = 0; row < count; row++) {
        const index = heap.ints[picks + row];
        if (index < 0 || index >= length) failIndex(index, length);
        table.decode(heap.view(4 * (to + row * inner), inner, dtype), index * inner);
      }
    });
    return true;
  },
};
