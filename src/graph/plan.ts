import {fail} from '../core/errors.js';
import type {Tensor} from '../core/tensor.js';
import {type Context, type Executor, findExecutor, type PlannedNode, unsupportedOps} from './executor.js';
import {ABSENT, CONTROL, type Edge, type Node, qualifiedOp} from './graph.js';

/** One output of the node whose outputs a slot holds. */
export interface Source {
  slot: number;
  index: number;
}

export interface Step {
  node: Node;
  executor: Executor;
  slot: number;
  sources: Source[];
  /** True once the executor is known to honour the node's attributes. */
  isChecked?: boolean;
}

/** The steps that lead from some edges to others, in an order in which they can run. */
export interface Plan {
  feeds: Source[];
  fetches: Source[];
  steps: Step[];
  /** The weights, in their slots. */
  constants: (Tensor[] | undefined)[];
  /** How many steps and fetches read each slot. */
  uses: number[];
  /** Why the plan cannot run, where a later call may put that right. */
  obstacle?: string;
  /** Frees what has been compiled for the plan. */
  dispose?(): void;
}

/** Plans the nodes that the fetches need, in time proportional to their number and without recursion. */
export function makePlan(context: Context, feeds: Edge[], fetches: Edge[]): Plan {
  const OPEN = -1;
  const slots = new Map<Node, number>();
  const steps: Step[] = [];
  const constants: Plan['constants'] = [];
  const uses: number[] = [];
  const unfed: string[] = [];
  let isSupported = true;
  let obstacle: string | undefined;

  const addSlot = (node: Node, constant?: Tensor[]): number => {
    slots.set(node, uses.length);
    constants.push(constant);
    return uses.push(0) - 1;
  };
  // Only the node of an absent input has no slot yet.
  const use = ({node, index}: Edge): Source => {
    const slot = slots.get(node) ?? addSlot(node, []);
    uses[slot]++;
    return {slot, index};
  };
  const close = (node: Node, {edges, executor}: PlannedNode): void => {
    const op = qualifiedOp(node);
    const sources = edges.map(use);
    if (op === 'Const') {
      const weight =
        context.weights[node.name] ?? fail(`the weight '${node.name}' is not in the model's manifest.`);
      // One that waits for other nodes is missing when they are, so it takes a step.
      if (edges.length === 0) return void addSlot(node, [weight]);
      executor = (): Tensor => weight;
    } else if (op === 'Placeholder') unfed.push(node.name);
    else isSupported &&= !!(executor ??= findExecutor(op));
    steps.push({node, executor: executor as Executor, slot: addSlot(node), sources});
  };

  const fed = feeds.map(({node, index}) => ({slot: slots.get(node) ?? addSlot(node), index}));
  const isFed = (input: Node): boolean => feeds.some(({node}) => node === input);
  const stack = fetches.map(({node}): [Node, Node?] => [node]).reverse();
  for (let top; (top = stack.pop());) {
    const [node, opened] = top;
    if (opened) close(node, opened);
    else if (!slots.has(node)) {
      const planned = findExecutor(qualifiedOp(node))?.substitute?.(node, isFed) ?? node;
      slots.set(node, OPEN);
      stack.push([node, planned]);
      for (const edge of [...planned.edges].reverse()) if (edge.index !== ABSENT) stack.push([edge.node]);
    } else if (slots.get(node) === OPEN && !obstacle) {
      const isLoop = stack.some(([{op}, opened]) => opened && op === 'NextIteration');
      if (!isLoop) fail(`the graph has a cycle through the node '${node.name}'.`);
      obstacle = `an output lies inside a loop, after '${node.name}'. Ask for one that comes after the loop's Exit.`;
    }
  }

  if (!isSupported) {
    obstacle =
      `these ops are not supported: ${unsupportedOps(context).join(', ')}. If this bundle was made without ` +
      'them, pass the model to `tenon bundle`; otherwise add them with registerOp.';
  } else if (unfed.length > 0) obstacle = `no tensor was given for the input '${unfed.join("', '")}'.`;
  return {feeds: fed, fetches: fetches.map(use), steps, constants, uses, obstacle};
}

/** An edge that has a node run and takes none of its outputs. */
export function after(node: Node): Edge {
  return {node, index: CONTROL};
}
