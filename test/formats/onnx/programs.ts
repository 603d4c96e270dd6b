import type * as tf from 'tenonjs';
import {Frame} from '../../../src/graph/interpreter.js';
import {traceStretch} from '../../../src/graph/stretches/trace.js';

/** The calls of the first program that a model compiles for some inputs, and the ops that it leaves out. */
export function firstProgramOf({executor}: tf.GraphModel, inputs: tf.Tensor[]) {
  const plan = executor.plan(executor.inputs, executor.outputs);
  const fixed = new Set(plan.constants.flatMap((constant, slot) => (constant ? [slot] : [])));
  const run = {context: executor.context, isAsync: false, resources: new Map()};
  const {eager, rest, compiled} = traceStretch(
    {steps: plan.steps, fixed},
    [],
    plan.fetches,
    new Frame(plan, inputs),
    run,
  );
  const {calls} = compiled.program;
  compiled.dispose();
  return {calls, left: [...eager, ...rest.steps].map(({node}) => node.op)};
}
