// The functions of a graph's library, which TensorFlow 2's If and While call.
import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import {callGraph, loopWhile} from '../../graph/control/calls.js';
import type {Context, Outputs, Run, Task} from '../../graph/executor.js';
import {type Edge, findEdge, type Graph, type Nodes, type Port} from '../../graph/graph.js';
import {after} from '../../graph/plan.js';
import {numbers} from '../../graph/values.js';
import type {FunctionDef} from './graph-def.js';
import {parseNodes, rawAttrsOf} from './nodes.js';
import {graphDefsOf} from './reader.js';

/** In a function, outputs go by name. These are the names for the ops that have more than one, in order. */
const OUTPUT_NAMES: [RegExp, string[]][] = [
  [/^CombinedNonMaxSuppression$/, ['nmsed_boxes', 'nmsed_scores', 'nmsed_classes', 'valid_detections']],
  [/^FusedBatchNorm(V[23])?$/, ['y', 'batch_mean', 'batch_variance']],
  [/^MaxPoolWithArgmax$/, ['output', 'argmax']],
  [/^ListDiff$/, ['out', 'idx']],
  [/^Merge$/, ['output', 'value_index']],
  [/^NonMaxSuppressionV4$/, ['selected_indices', 'valid_outputs']],
  [/^NonMaxSuppressionV5$/, ['selected_indices', 'selected_scores', 'valid_outputs']],
  [/^RaggedRange$/, ['rt_nested_splits', 'rt_dense_values']],
  [/^RaggedTensorToSparse$/, ['sparse_indices', 'sparse_values', 'sparse_dense_shape']],
  [/^SparseFillEmptyRows$/, ['output_indices', 'output_values', 'empty_row_indicator', 'reverse_index_map']],
  [/^SparseReshape$/, ['output_indices', 'output_shape']],
  [/^StringNGrams$/, ['ngrams', 'ngrams_splits']],
  [/^StringSplit(V2)?$/, ['indices', 'values', 'shape']],
  [/^Switch$/, ['output_false', 'output_true']],
  [/^TensorArrayConcatV3$/, ['value', 'lengths']],
  [/^TensorArrayV3$/, ['handle', 'flow']],
  [/^TensorListConcat(V2)?$/, ['tensor', 'lengths']],
  [/^TensorListPopBack$/, ['output_handle', 'tensor']],
  [/^TopKV2$/, ['values', 'indices']],
  [/^UnicodeDecode(WithOffsets)?$/, ['row_splits', 'char_values', 'char_to_byte_starts']],
  [/^Unique(WithCounts)?(V2)?$/, ['y', 'idx', 'count']],
];

/** The edge that `node:output:0` names. */
function findNamedEdge(nodes: Nodes, name: string): Edge | undefined {
  const [, base, output, position] = /^(.*):(\w+):(\d+)$/s.exec(name) ?? [];
  const node = nodes[base];
  if (!output || !node) return findEdge(nodes, name);
  const first =
    output === 'output_dense_values'
      ? Number(rawAttrsOf(node).OUTPUT_RAGGED_RANK?.i)
      : OUTPUT_NAMES.find(([ops]) => ops.test(node.op))?.[1].indexOf(output);
  return {node, index: Math.max(first ?? 0, 0) + Number(position)};
}

function readFunction({signature, nodeDef = [], ret = {}, controlRet = {}}: FunctionDef): Graph {
  const {inputArg = [], outputArg = []} = signature;
  const nodes = parseNodes(
    [...inputArg.map(({name}) => ({name, op: 'Placeholder'})), ...nodeDef],
    findNamedEdge,
  );
  const port = (key: string): Port => ({
    ...(findNamedEdge(nodes, key) ??
      fail(`the function '${signature.name}' returns '${key}', which is not in it.`)),
    key,
  });
  const effects = Object.values(controlRet).map((key) => ({...after(port(key).node), key}));
  return {
    nodes,
    inputs: inputArg.map(({name}) => port(name)),
    outputs: [...outputArg.map(({name}) => port(ret[name] ?? name)), ...effects],
  };
}

const libraries = new WeakMap<Context, Map<string, Graph>>();

function findFunction(name: string, inputs: Outputs, {context}: Run): Graph {
  const library = libraries.get(context) ?? new Map<string, Graph>();
  libraries.set(context, library);
  if (!library.has(name)) {
    const definition = graphDefsOf(context.artifacts)
      .flatMap((graph) => graph.library?.function ?? [])
      .find(({signature}) => signature.name === name);
    library.set(name, readFunction(definition ?? fail(`the model has no function '${name}'.`)));
  }
  const graph = library.get(name) as Graph;
  if (inputs.length !== graph.inputs.length)
    fail(`the function '${name}' takes ${graph.inputs.length} inputs, but got ${inputs.length}.`);
  return graph;
}

/** Calls a function of the model's library. The caller owns the outputs. */
export function callFunction(name: string, inputs: Outputs, run: Run): Task<Outputs> {
  return callGraph(findFunction(name, inputs, run), inputs, run);
}

/** TensorFlow's truth: a scalar is true unless it is zero or empty text, and any other tensor unless it is empty. */
export function isTrue(predicate: Tensor): boolean {
  return predicate.rank === 0 ? Boolean(numbers(predicate)[0]) : predicate.size > 0;
}

/** Calls `body` on its own results for as long as `condition` holds for them. */
export function repeatWhile(condition: string, body: string, initial: Tensor[], run: Run): Task<Outputs> {
  return loopWhile(
    findFunction(condition, initial, run),
    findFunction(body, initial, run),
    initial,
    run,
    isTrue,
  );
}
