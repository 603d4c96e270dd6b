import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {callGraph, loopWhile} from '../../../graph/control/calls.js';
import type {Graph, Node} from '../../../graph/graph.js';
import {disposeAll} from '../../../graph/interpreter.js';
import {number} from '../../../graph/values.js';
import {eager, type Executor, type Outputs, reading, type Task} from '../executor.js';
import {State} from '../state.js';

function subgraphOf({subgraphs}: Node, name: string): Graph {
  return subgraphs?.[name] ?? fail(`its options give no subgraph '${name}'.`);
}

function isTrue(predicate: Tensor): boolean {
  return predicate.size === 1
    ? Boolean(number(predicate))
    : fail(`its condition must be one value, but has ${predicate.size}.`);
}

/** No file has this op: the reader writes it. */
export const IDENTITY: Executor = (inputs) => inputs;

export const IF = reading([0], ([predicate, ...inputs], _, run, node) =>
  callGraph(subgraphOf(node, isTrue(predicate) ? 'then' : 'else'), inputs, run),
);

export const WHILE = eager([], (inputs, _, run, node) =>
  loopWhile(subgraphOf(node, 'cond'), subgraphOf(node, 'body'), inputs, run, isTrue),
);

/** A named op, such as a norm or attention, which comes with a subgraph that does the same. */
export const STABLEHLO_COMPOSITE: Executor = (inputs, _, run, node) =>
  callGraph(subgraphOf(node, 'body'), inputs, run);

/** It runs without waiting, so that two runs that start together do not both run it. */
export const CALL_ONCE = eager([], function* (_inputs, _attrs, run, node): Task<Outputs> {
  const [body, {called}] = [subgraphOf(node, 'body'), State.of(run)];
  if (!called.has(body)) disposeAll(yield* callGraph(body, [], {...run, isAsync: false, isInSlices: false}));
  called.add(body);
  return [];
});
