// Elementwise calls as data, for one loop or one epilogue to compute together.
import type {Attributes} from '../../../core/contract.js';
import type {DataType} from '../../../core/dtypes.js';
import {type Expression, type Formula, input, kindOf} from '../../../formulas/expression.js';
import type {Float, Operand} from '../launch.js';

/** A source by its index, or the result of a step by the complement (`~`) of its index. */
export type Term = number;

export interface Step {
  formula: Formula;
  terms: Record<string, Term>;
  dtype: DataType;
}

/** In an epilogue, the first source stands for the result of the kernel that applies it. */
export interface Chain {
  sources: (Operand | Float)[];
  steps: Step[];
}

/** Adds a call to a chain, and returns its result. Its inputs are operands, or terms that the chain has already. */
export function addStep(
  {sources, steps}: Chain,
  formula: Formula,
  inputs: Record<string, Operand | Term | undefined>,
  attrs: Attributes,
  dtype: DataType,
): Term {
  const terms: Step['terms'] = {};
  for (const name in inputs) {
    const source = inputs[name];
    if (source !== undefined) terms[name] = typeof source === 'number' ? source : sources.push(source) - 1;
  }
  for (const name of formula.parameters) terms[name] = sources.push({float: attrs[name] as number}) - 1;
  return ~(steps.push({formula, terms, dtype}) - 1);
}

const formulaIds = new WeakMap<Formula, number>();
let formulaCount = 0;

/** Text that is the same for two chains if they compute the same. */
export function chainKey({sources, steps}: Chain): string {
  let key = '';
  for (const source of sources) key += 'dtype' in source ? source.dtype[0] : 'p';
  for (const {formula, terms, dtype} of steps) {
    if (!formulaIds.has(formula)) formulaIds.set(formula, formulaCount++);
    key += ` ${formulaIds.get(formula)}${dtype[0]}`;
    for (const name in terms) key += name + terms[name];
  }
  return key;
}

/** The formula of each of those terms, in which input `i` is source `i`. The first `done` steps are in source 0 already. */
export function chainFormulas({sources, steps}: Chain, wanted: Term[], done = 0): Expression[] {
  const inputs = sources.map((source, index) =>
    input(index, kindOf('dtype' in source ? source.dtype : 'float32')),
  );
  const results = steps.slice(0, done).map(() => inputs[0]);
  const expressionOf = (term: Term): Expression => (term < 0 ? results[~term] : inputs[term]);
  for (const {formula, terms, dtype} of steps.slice(done)) {
    const named = Object.entries(terms).map(([name, term]) => [name, expressionOf(term)]);
    results.push(formula.build(Object.fromEntries(named), dtype));
  }
  return wanted.map(expressionOf);
}
