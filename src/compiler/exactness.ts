// Where a rewrite may not even change rounding: 123 / 41 is 3, but 123 * (1 / 41) floors to 2.
import type {Program, Value} from '../core/program.js';
import type {Tensor} from '../core/tensor.js';
import {operandsOf, peekPart, roleOf, weightsOf} from './calls.js';

/** Says whether weights are whole numbers or short fractions, so that sums with them can be exact. Trained ones are not. */
export function isShort(weights: Tensor): boolean {
  // Trained ones show in the first few, for which no more are decoded.
  return [Math.min(64, weights.size), weights.size].every((count) =>
    peekPart(weights, 0, count).every((weight) => Number.isInteger(256 * weight)),
  );
}

/**
 * The floats that reach a rounding, a comparison or a cast. The search stops at a product with trained weights,
 * whose last bits already depend on the order of its sum.
 */
export function exactValuesIn({calls}: Program): Set<Value> {
  const exact = new Set<Value>();
  for (const call of [...calls].reverse()) {
    const isDecisive = (value: Value): boolean => value.dtype !== 'float32' || exact.has(value);
    if (roleOf(call) !== 'rounding' && !call.outputs.some(isDecisive)) continue;
    const weights = weightsOf(call)?.constant;
    if (!weights || isShort(weights)) for (const value of operandsOf(call)) exact.add(value);
  }
  return exact;
}
