// Fused elementwise calls as data, and from that as an expression, which wasm and shaders both render.
import {type Attributes, mapInputs} from '../core/contract.js';
import type {DataType} from '../core/dtypes.js';
import type {Call, Value} from '../core/program.js';
import type {Spec} from '../core/types.js';
import {type Expression, type Formula, input, kindOf} from '../formulas/expression.js';
import {ownKernelOf} from './calls.js';

/** A chain's source by its index, or the result of a step by the complement (`~`) of its index. */
export type Reference = number;

/** One elementwise call. */
export interface Step {
  formula: Formula;
  operands: Record<string, Reference>;
  dtype: DataType;
}

/**
 * What one loop, shader or epilogue computes. A source is a backend's `Operand`, or a numeric attribute. In an
 * epilogue, the first source stands for the result of the kernel that applies it, which is the head.
 */
export interface Chain<Operand extends Spec> {
  sources: (Operand | {float: number})[];
  steps: Step[];
}

/** Adds a call to a chain, and returns its result. */
export function addStep<Operand extends Spec>(
  {sources, steps}: Chain<Operand>,
  formula: Formula,
  inputs: Record<string, Operand | Reference | undefined>,
  attrs: Attributes,
  dtype: DataType,
): Reference {
  const operands: Step['operands'] = {};
  for (const name in inputs) {
    const source = inputs[name];
    if (source !== undefined) operands[name] = typeof source === 'number' ? source : sources.push(source) - 1;
  }
  for (const name of formula.parameters) operands[name] = sources.push({float: attrs[name] as number}) - 1;
  return ~(steps.push({formula, operands, dtype}) - 1);
}

/** The chain of one call. */
export function chainOf<Operand extends Spec>(
  formula: Formula,
  inputs: Record<string, Operand>,
  attrs: Attributes,
  dtype: DataType,
): Chain<Operand> {
  const chain: Chain<Operand> = {sources: [], steps: []};
  addStep(chain, formula, inputs, attrs, dtype);
  return chain;
}

/** A chain with a step for each of a program's elementwise calls. With a `head` it is an epilogue. */
export function lowerCalls<Operand extends Spec>(
  calls: Call[],
  operandOf: (value: Value) => Operand,
  head?: Value,
): Chain<Operand> {
  const chain: Chain<Operand> = {sources: [], steps: []};
  const known = new Map<Value, Reference>();
  const referenceTo = (value: Value): Reference => {
    if (!known.has(value)) known.set(value, chain.sources.push(operandOf(value)) - 1);
    return known.get(value) as Reference;
  };
  if (head) referenceTo(head);
  for (const {kernelName, inputs, attrs, outputs} of calls) {
    const {formula} = ownKernelOf(kernelName) as unknown as {formula: Formula};
    const operands = mapInputs(inputs, referenceTo) as Step['operands'];
    known.set(outputs[0], addStep(chain, formula, operands, attrs, outputs[0].dtype));
  }
  return chain;
}

/** An epilogue as a chain of its own, which reads the head from memory. */
export function withHead<Operand extends Spec>(head: Operand, epilogue?: Chain<Operand>): Chain<Operand> {
  return {sources: [head, ...(epilogue?.sources.slice(1) ?? [])], steps: epilogue?.steps ?? []};
}

/** The last step's result, or with no steps the first source. */
export function resultOf({steps}: Chain<Spec>): Reference {
  return steps.length > 0 ? ~(steps.length - 1) : 0;
}

/** Text that is the same for two chains if they compute the same. */
export function chainKey({sources, steps}: Chain<Spec>): string {
  let key = '';
  for (const source of sources) key += 'dtype' in source ? source.dtype[0] : 'p';
  for (const {formula, operands, dtype} of steps) {
    key += ` ${formula.contract.name}:${dtype[0]}`;
    for (const name in operands) key += name + operands[name];
  }
  return key;
}

/** An expression for each of `wanted`, in which input `i` is source `i`. The first `done` steps are in source 0 already. */
export function chainFormulas({sources, steps}: Chain<Spec>, wanted: Reference[], done = 0): Expression[] {
  const inputs = sources.map((source, index) =>
    input(index, kindOf('dtype' in source ? source.dtype : 'float32')),
  );
  const results = steps.slice(0, done).map(() => inputs[0]);
  const expressionOf = (at: Reference): Expression => (at < 0 ? results[~at] : inputs[at]);
  for (const {formula, operands, dtype} of steps.slice(done)) {
    const named = Object.entries(operands).map(([name, at]) => [name, expressionOf(at)]);
    results.push(formula.build(Object.fromEntries(named), dtype));
  }
  return wanted.map(expressionOf);
}
