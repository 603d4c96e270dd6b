// The functions of a graph's library, which TensorFlow 2's If and While call.
import {fail} from '../../core/errors.js';
import {keep} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import {type Context, type Outputs, registry, type Run, type Task} from '../executor.js';
import type {FunctionDef} from '../graph-def.js';
import {type Edge, findEdge, type Nodes, parseNodes} from '../graph.js';
import {disposeAll, runPlan} from '../interpreter.js';
import {after, makePlan, type Plan} from '../plan.js';
import {download, numbers} from '../values.js';
import {nested, nextIteration} from './guards.js';

/** In a function, outputs go by name. These are the names for the ops that have more than one, in order. */
const OUTPUT_NAMES: [RegExp, string[]][] = [
  [/^FusedBatchNorm(V[23])?$/, ['y', 'batch_mean', 'batch_variance']],
  [/^MaxPoolWithArgmax$/, ['output', 'argmax']],
  [/^ListDiff$/, ['out', 'idx']],
  [/^Merge$/, ['output', 'value_index']],
  [/^NonMaxSuppressionV4$/, ['selected_indices', 'valid_outputs']],
  [/^NonMaxSuppressionV5$/, ['selected_indices', 'selected_scores', 'valid_outputs']],
  [/^RaggedRange$/, ['rt_nested_splits', 'rt_dense_values']],
  [/^SparseFillEmptyRows$/, ['output_indices', 'output_values', 'empty_row_indicator', 'reverse_index_map']],
  [/^SparseReshape$/, ['output_indices', 'output_shape']],
  [/^StringNGrams$/, ['ngrams', 'ngrams_splits']],
  [/^StringSplit$/, ['indices', 'values', 'shape']],
  [/^Switch$/, ['output_false', 'output_true']],
  [/^TensorArrayConcatV3$/, ['value', 'lengths']],
  [/^TensorArrayV3$/, ['handle', 'flow']],
  [/^TensorListConcat(V2)?$/, ['tensor', 'lengths']],
  [/^TensorListPopBack$/, ['output_handle', 'tensor']],
  [/^TopKV2$/, ['values', 'indices']],
  [/^Unique(V2)?$/, ['y', 'idx']],
];

/** The edge that `node:output:0` names. */
function findNamedEdge(nodes: Nodes, name: string): Edge | undefined {
  const [, base, output, position] = /^(.*):(\w+):(\d+)$/s.exec(name) ?? [];
  const node = nodes[base];
  if (!output || !node) return findEdge(nodes, name);
  const first =
    output === 'output_dense_values'
      ? Number(node.rawAttrs.OUTPUT_RAGGED_RANK?.i)
      : OUTPUT_NAMES.find(([ops]) => ops.test(node.op))?.[1].indexOf(output);
  return {node, index: Math.max(first ?? 0, 0) + Number(position)};
}

interface Callable {
  plan: Plan;
  outputCount: number;
  version: number;
}

function prepare(
  context: Context,
  {signature, nodeDef = [], ret = {}, controlRet = {}}: FunctionDef,
): Callable {
  const {inputArg = [], outputArg = []} = signature;
  const nodes = parseNodes(
    [...inputArg.map(({name}) => ({name, op: 'Placeholder'})), ...nodeDef],
    findNamedEdge,
  );
  const edge = (name: string): Edge =>
    findNamedEdge(nodes, name) ??
    fail(`the function '${signature.name}' returns '${name}', which is not in it.`);
  const outputs = outputArg.map(({name}) => edge(ret[name] ?? name));
  const effects = Object.values(controlRet).map((name) => after(edge(name).node));
  const plan = makePlan(
    context,
    inputArg.map(({name}) => edge(name)),
    [...outputs, ...effects],
  );
  return {plan, outputCount: outputs.length, version: registry.version};
}

const libraries = new WeakMap<Context, Map<string, Callable>>();

function findFunction(context: Context, name: string): Callable {
  const library = libraries.get(context) ?? new Map<string, Callable>();
  libraries.set(context, library);
  if (library.get(name)?.version !== registry.version) {
    const definition = context.graphs
      .flatMap((graph) => graph.library?.function ?? [])
      .find(({signature}) => signature.name === name);
    library.set(name, prepare(context, definition ?? fail(`the model has no function '${name}'.`)));
  }
  return library.get(name) as Callable;
}

/** Calls a function of the model's library. The caller owns the outputs. */
export function* callFunction(name: string, inputs: Outputs, run: Run): Task<Outputs> {
  const {plan, outputCount} = findFunction(run.context, name);
  if (inputs.length !== plan.feeds.length) {
    fail(`the function '${name}' takes ${plan.feeds.length} inputs, but got ${inputs.length}.`);
  }
  const outputs = yield* nested(run, runPlan(plan, inputs, run));
  return outputs.slice(0, outputCount).map((tensor) => tensor && keep(tensor));
}

/** TensorFlow's truth: a scalar is true unless it is zero or empty text, and any other tensor unless it is empty. */
export function isTrue(predicate: Tensor): boolean {
  return predicate.rank === 0 ? Boolean(numbers(predicate)[0]) : predicate.size > 0;
}

/** Calls `body` on its own results for as long as `condition` holds for them. */
export function* repeatWhile(condition: string, body: string, initial: Tensor[], run: Run): Task<Outputs> {
  let values: Outputs = initial.map((tensor) => keep(tensor.clone()));
  let verdict: Outputs = [];
  try {
    for (;;) {
      verdict = yield* callFunction(condition, values, run);
      const predicate = verdict[0] ?? fail(`the function '${condition}' gives no condition.`);
      if (run.isAsync) yield* download(predicate);
      if (!isTrue(predicate)) return values.splice(0);
      disposeAll(verdict);
      yield* nextIteration(run);
      const next = yield* callFunction(body, values, run);
      disposeAll(values);
      values = next;
    }
  } finally {
    disposeAll([...values, ...verdict]);
  }
}
