// The last inputs of these nodes are the values that their subgraphs take from outside.
import {fail} from '../../../core/errors.js';
import {keep, scoped} from '../../../core/scopes.js';
import {parseAxis} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {callGraph} from '../../../graph/control/calls.js';
import {nextIteration} from '../../../graph/control/guards.js';
import type {Graph, Node, Port} from '../../../graph/graph.js';
import {disposeAll} from '../../../graph/interpreter.js';
import {download, number} from '../../../graph/values.js';
import {scalar} from '../../../ops/creation.js';
import {zeros} from '../../../ops/filling.js';
import {stack} from '../../../ops/joining.js';
import {unstack} from '../../../ops/slicing.js';
import {subgraphOf} from '../arguments.js';
import type {Attributes} from '../attributes.js';
import {dtypeOf} from '../element-types.js';
import {eager, everyInput, isBefore, reading, type Run, type Task, typed} from '../executor.js';
import {integers} from '../indices.js';
import {isSequence, makeSequence, tensorsOf} from '../sequences.js';
import {typeOn, type TypeRule} from '../typing.js';

function outputsOf(name: string, first = 0): TypeRule {
  return (_, __, node) => subgraphOf(node, name).outputs.slice(first).map(typeOn);
}

export const If = typed(
  outputsOf('then_branch'),
  reading([0], ([condition, ...captured], _, run, node) =>
    callGraph(subgraphOf(node, number(condition) ? 'then_branch' : 'else_branch'), captured, run),
  ),
);

/** The body, the node's own inputs, and the captured ones. */
function bodyOf(node: Node, inputs: Tensor[]): [body: Graph, own: Tensor[], captured: Tensor[]] {
  const body = subgraphOf(node, 'body');
  const count = inputs.length - (body.captures ?? 0);
  return [body, inputs.slice(0, count), inputs.slice(count)];
}

/** What a loop leaves: its last states, and the rows of each of its other results. */
interface Ending {
  states: Tensor[];
  results: Tensor[][];
}

/**
 * Calls a body for as long as `inputsAt` gives inputs for it, which is given the states. Those are the body's first
 * outputs. Only what `finish` returns outlives the loop.
 */
function* iterate(
  body: Graph,
  initial: Tensor[],
  run: Run,
  inputsAt: (step: number, states: Tensor[]) => Tensor[] | undefined,
  finish: (ending: Ending) => Tensor[],
  hasCondition = false,
): Task<Tensor[]> {
  if (body.outputs.length < initial.length) fail(`its body must give its ${initial.length} states.`);
  let states = initial.map((state) => keep(state.clone()));
  let inputs: Tensor[] | undefined;
  const results = body.outputs.slice(states.length).map((): Tensor[] => []);
  const owned = (make: () => Tensor[] | undefined): Tensor[] | undefined =>
    scoped(() => make()?.map((each) => keep(each.clone())));
  try {
    for (let step = 0; ; step++) {
      if (hasCondition && run.isAsync) yield* download(states[0]);
      if (!(inputs = owned(() => inputsAt(step, states))))
        return owned(() => finish({states, results})) as Tensor[];
      yield* nextIteration(run);
      const outputs = (yield* callGraph(body, inputs, run)) as Tensor[];
      disposeAll([...states, ...inputs]);
      states = outputs.splice(0, states.length);
      outputs.forEach((row, at) => results[at].push(row));
    }
  } finally {
    disposeAll([...states, ...(inputs ?? []), ...results.flat()]);
  }
}

/** With no rows, the shape and the type are those that the body declares. */
function stacked(rows: Tensor[], port: Port, axis = 0): Tensor {
  if (rows.length > 0) return stack(rows, parseAxis(axis, rows[0].rank + 1));
  return zeros(
    [0, ...(port.info?.shape ?? []).map((length) => Math.max(length, 0))],
    dtypeOf(typeOn(port) ?? 'float32'),
  );
}

export const Loop = typed(
  outputsOf('body', 1),
  eager([0], function* (inputs, _, run, node) {
    const [body, [count, condition, ...initial], captured] = bodyOf(node, inputs);
    const limit = count ? number(count) : Infinity;
    const start = condition ?? keep(scalar(true));
    try {
      return yield* iterate(
        body,
        [start, ...initial],
        run,
        (step, states) =>
          step < limit && number(states[0]) ? [integers(step), ...states, ...captured] : undefined,
        ({states, results}) => [
          ...states.slice(1),
          ...results.map((rows, at) => stacked(rows, body.outputs[states.length + at])),
        ],
        true,
      );
    } finally {
      if (!condition) start.dispose();
    }
  }),
);

type Scanning = Pick<
  Attributes,
  | 'num_scan_inputs'
  | 'scan_input_axes'
  | 'scan_input_directions'
  | 'scan_output_axes'
  | 'scan_output_directions'
>;

function* scan(
  body: Graph,
  own: Tensor[],
  captured: Tensor[],
  how: Partial<Scanning>,
  run: Run,
): Task<Tensor[]> {
  const first = own.length - (how.num_scan_inputs ?? 0);
  const inOrder = (rows: Tensor[], isReversed?: number): Tensor[] =>
    isReversed ? [...rows].reverse() : rows;
  const sequences: Tensor[][] = [];
  try {
    own
      .slice(first)
      .forEach((x, at) =>
        sequences.push(
          inOrder(unstack(x, how.scan_input_axes?.[at]).map(keep), how.scan_input_directions?.[at]),
        ),
      );
    if (first < 0 || sequences.length === 0 || sequences.some(({length}) => length !== sequences[0].length))
      fail('it needs one or more sequences of one length.');
    return yield* iterate(
      body,
      own.slice(0, first),
      run,
      (step, states) =>
        step < sequences[0].length
          ? [...states, ...sequences.map((rows) => rows[step]), ...captured]
          : undefined,
      ({states, results}) => [
        ...states,
        ...results.map((rows, at) =>
          stacked(
            inOrder(rows, how.scan_output_directions?.[at]),
            body.outputs[first + at],
            how.scan_output_axes?.[at],
          ),
        ),
      ],
    );
  } finally {
    disposeAll(sequences.flat());
  }
}

/** In opset 8, every input and output has a batch axis first. */
function* scanBatch(
  body: Graph,
  [lengths, ...own]: Tensor[],
  captured: Tensor[],
  how: Partial<Scanning>,
  run: Run,
): Task<Tensor[]> {
  if (lengths) fail('its input sequence_lens, of opset 8, is not supported.');
  const [inputs, outputs]: Tensor[][][] = [[], []];
  try {
    for (const x of own) inputs.push(unstack(x).map(keep));
    for (const row of inputs[0].keys())
      outputs.push(
        yield* scan(
          body,
          inputs.map((rows) => rows[row]),
          captured,
          how,
          run,
        ),
      );
    return scoped(() =>
      body.outputs.map((port, at) =>
        stacked(
          outputs.map((each) => each[at]),
          port,
        ),
      ),
    );
  } finally {
    disposeAll([...inputs, ...outputs].flat());
  }
}

export const Scan = typed(
  outputsOf('body'),
  eager([], (inputs, attrs, run, node) =>
    isBefore(node, 9)
      ? scanBatch(
          ...bodyOf(node, inputs),
          {num_scan_inputs: attrs.num_scan_inputs, scan_input_directions: attrs.directions},
          run,
        )
      : scan(...bodyOf(node, inputs), pickScanning(attrs), run),
  ),
);

/** A task starts after its attributes have been checked, so they are read first. */
function pickScanning(attrs: Attributes): Scanning {
  const {num_scan_inputs, scan_input_axes, scan_input_directions, scan_output_axes, scan_output_directions} =
    attrs;
  return {num_scan_inputs, scan_input_axes, scan_input_directions, scan_output_axes, scan_output_directions};
}

export const SequenceMap = typed(
  outputsOf('body'),
  eager(everyInput, (inputs, _, run, node) => {
    const [body, own, captured] = bodyOf(node, inputs);
    const lists = own.map((x) => (isSequence(x) ? tensorsOf(x, run) : undefined));
    const {length} = tensorsOf(own[0], run);
    if (lists.some((list) => list && list.length !== length)) fail('its sequences must have one length.');
    return iterate(
      body,
      [],
      run,
      (step) => (step < length ? [...own.map((x, at) => lists[at]?.[step] ?? x), ...captured] : undefined),
      ({results}) => results.map((rows) => makeSequence(run, rows)),
    );
  }),
);
