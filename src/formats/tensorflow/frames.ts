// TensorFlow 1's loops are cycles of nodes between Enter and Exit. Each is planned as one node, whose executor
// runs the nodes of the cycle once for each iteration. The rest of the graph then has no cycle.
import {fail} from '../../core/errors.js';
import {keep} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import {nested, nextIteration} from '../../graph/control/guards.js';
import {type PlannedNode, registry} from '../../graph/executor.js';
import {CONTROL, type Edge, type Node} from '../../graph/graph.js';
import {disposeAll, runPlan} from '../../graph/interpreter.js';
import {makePlan, type Plan} from '../../graph/plan.js';
import type {Attributes} from './attributes.js';
import {eager, type Executor, type Outputs, type Run, type Task} from './executor.js';

interface Loop {
  enters: Node[];
  nexts: Node[];
  exits: Node[];
  body?: {plan: Plan; version: number};
}

const substitutes = new WeakMap<Node, Node>();

const passOn: Executor = ([x]) => x;

function outputOf(node: Node, index = 0): Edge {
  return {node, index};
}

function madeUp({name, op}: Pick<Node, 'name' | 'op'>, edges: Edge[], executor: Executor): PlannedNode {
  return {name, op, attrs: {}, inputs: [], children: [], edges, executor};
}

function frameName(enter: Node): string {
  return (enter.attrs as Attributes).frame_name;
}

/** The borders of the loop that an Exit leaves, found by spreading from it both ways and over inner loops. */
function findLoop(exit: Node): Loop {
  const loop: Loop = {enters: [], nexts: [], exits: [exit]};
  // The depth is that of a node's outputs below the loop. A map visits what is added while it is iterated.
  const depths = new Map<Node, number>([[exit, -1]]);
  const change = ({op}: Node): number => (op === 'Enter' ? 1 : op === 'Exit' ? -1 : 0);
  for (const [node, depth] of depths) {
    if (depth === 0 && node.op === 'Enter') loop.enters.push(node);
    if (depth === 0 && node.op === 'NextIteration') loop.nexts.push(node);
    if (depth < 0 && node !== exit) loop.exits.push(node);
    const inputDepth = depth - change(node);
    for (const input of inputDepth < 0 ? [] : node.inputs) {
      // A constant with no inputs belongs to no loop, and may be shared by several.
      if (input.inputs.length > 0 && !depths.has(input)) depths.set(input, inputDepth);
    }
    for (const child of depth < 0 ? [] : node.children) {
      if (!depths.has(child)) depths.set(child, depth + change(child));
    }
  }
  if (loop.enters.length === 0) fail(`the node '${exit.name}' leaves a loop that nothing enters.`);
  const other = loop.enters.find((enter) => frameName(enter) !== frameName(loop.enters[0]));
  if (other) fail(`the node '${exit.name}' leaves two loops at once: '${other.name}' enters another.`);
  return loop;
}

/** The plan of one iteration: from Enter and NextIteration nodes to what NextIteration and Exit nodes take. */
function bodyOf(loop: Loop, {context}: Run): Plan {
  if (loop.body?.version !== registry.version) {
    const ends = [...loop.nexts, ...loop.exits].map((node) =>
      outputOf(madeUp({name: node.name, op: 'Identity'}, node.edges, passOn)),
    );
    const feeds = [...loop.enters, ...loop.nexts].map((node) => outputOf(node));
    loop.body = {plan: makePlan(context, feeds, ends), version: registry.version};
  }
  return loop.body.plan;
}

function* iterate(loop: Loop, entering: Tensor[], run: Run): Task<Outputs> {
  const plan = bodyOf(loop, run);
  const invariants = entering.map((tensor, index) =>
    (loop.enters[index].attrs as Attributes).is_constant ? tensor : undefined,
  );
  const exits: Outputs = loop.exits.map(() => undefined);
  let carried: Outputs = [];
  try {
    for (let entered: Outputs = entering; ; entered = invariants) {
      const outputs = yield* nested(run, runPlan(plan, [...entered, ...carried], run));
      disposeAll(carried);
      carried = outputs.map((tensor) => tensor && keep(tensor));
      carried.splice(loop.nexts.length).forEach((tensor, index) => {
        if (exits[index]) tensor?.dispose();
        else exits[index] = tensor;
      });
      if (!carried.some(Boolean) || exits.every(Boolean)) return exits.splice(0);
      yield* nextIteration(run);
    }
  } finally {
    disposeAll([...carried, ...exits]);
  }
}

function substitute(exit: Node): Node {
  if (!substitutes.has(exit)) {
    const loop = findLoop(exit);
    const edges = loop.enters.map(
      (enter) =>
        enter.edges.find(({index}) => index !== CONTROL) ?? fail(`the node '${enter.name}' has no input.`),
    );
    const controls = loop.enters.flatMap((enter) => enter.edges.filter(({index}) => index === CONTROL));
    const whole = madeUp(
      {name: frameName(loop.enters[0]), op: 'While'},
      [...edges, ...controls],
      eager([], (inputs, _, run) => iterate(loop, inputs, run)),
    );
    loop.exits.forEach((node, index) =>
      substitutes.set(node, madeUp(node, [outputOf(whole, index)], passOn)),
    );
  }
  return substitutes.get(exit) as Node;
}

/** Marks the executor of the op that ends a loop. */
export function endsLoop(executor: Executor): Executor {
  return Object.assign(executor, {substitute});
}

/** Marks an executor that runs as soon as any input is there. */
export function merging(executor: Executor): Executor {
  return Object.assign(executor, {merges: true});
}
