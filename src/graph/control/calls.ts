// Runs a subgraph or a function, once or in a loop.
import {fail} from '../../core/errors.js';
import {keep} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import {type Outputs, registry, type Run, type Task} from '../executor.js';
import {CONTROL, type Graph} from '../graph.js';
import {disposeAll, runPlan} from '../interpreter.js';
import {makePlan, type Plan} from '../plan.js';
import {download} from '../values.js';
import {nested, nextIteration} from './guards.js';

const plans = new WeakMap<Graph, {plan: Plan; version: number}>();

/** Runs a graph on tensors that stay the caller's. The caller owns the outputs, which are kept. */
export function* callGraph(graph: Graph, inputs: Outputs, run: Run): Task<Outputs> {
  if (inputs.length !== graph.inputs.length)
    fail(`its subgraph takes ${graph.inputs.length} inputs, but got ${inputs.length}.`);
  if (plans.get(graph)?.version !== registry.version)
    plans.set(graph, {plan: makePlan(run.context, graph.inputs, graph.outputs), version: registry.version});
  const outputs = yield* nested(run, runPlan(plans.get(graph)?.plan as Plan, inputs, run));
  return outputs
    .filter((_, position) => graph.outputs[position].index !== CONTROL)
    .map((tensor) => tensor && keep(tensor));
}

/** Calls `body` on its own results for as long as what `condition` gives for them `isTrue`. */
export function* loopWhile(
  condition: Graph,
  body: Graph,
  initial: Tensor[],
  run: Run,
  isTrue: (predicate: Tensor) => boolean,
): Task<Outputs> {
  let values: Outputs = initial.map((tensor) => keep(tensor.clone()));
  let verdict: Outputs = [];
  try {
    for (;;) {
      verdict = yield* callGraph(condition, values, run);
      const predicate = verdict[0] ?? fail('its condition gives no result.');
      if (run.isAsync) yield* download(predicate);
      if (!isTrue(predicate)) return values.splice(0);
      disposeAll(verdict);
      yield* nextIteration(run);
      const next = yield* callGraph(body, values, run);
      disposeAll(values);
      values = next;
    }
  } finally {
    disposeAll([...values, ...verdict]);
  }
}
