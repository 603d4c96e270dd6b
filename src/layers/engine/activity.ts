import {keep} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';

/** A penalty on a layer's output, summed over a batch of `count` examples. */
export interface Penalty {
  total: Tensor;
  count: number;
}

let penalties: Penalty[] | undefined;

/** Runs a model, and gives with its outputs the penalties on the activity of its layers. */
export function withPenalties<T>(run: () => T): T & {penalties: Penalty[]} {
  const outer = penalties;
  const collected: Penalty[] = (penalties = []);
  try {
    return {...run(), penalties: collected.map(({total, count}) => ({total: total.clone(), count}))};
  } finally {
    for (const {total} of collected) total.dispose();
    penalties = outer;
  }
}

/** Adds to the loss of the step that is running, if one is. */
export function penalize(penalty: () => Tensor, count: number): void {
  penalties?.push({total: keep(penalty()), count});
}
