import {scoped} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import {stack} from '../../ops/joining.js';
import {unstack} from '../../ops/slicing.js';
import type {Step, Stepping} from './trace.js';

/** Runs a loop that `traceLoop` has not taken. `isTidy` frees each step's temporaries at once. */
export function stepByStep(step: Step, whole: Stepping, isTidy: boolean): Stepping {
  const sequences = whole.rows.map((sequence) => unstack(sequence));
  const stacks: Tensor[][] = [];
  let {states} = whole;
  for (const time of sequences[0].keys()) {
    const given = {rows: sequences.map((rows) => rows[time]), states};
    const next = isTidy ? scoped(() => step(given)) : step(given);
    next.rows.forEach((row, at) => (stacks[at] ??= []).push(row));
    states = next.states;
  }
  return {rows: stacks.map((rows) => stack(rows)), states};
}
