import {fail, messageOf} from '../core/errors.js';
import {keep, scoped} from '../core/scopes.js';
import {state} from '../core/state.js';
import {Tensor} from '../core/tensor.js';
import {honouringAttributes} from './attribute-check.js';
import type {Outputs, Run, Task} from './executor.js';
import {CONTROL} from './graph.js';
import type {Plan, Source, Step} from './plan.js';
import {download} from './values.js';

/** Names the innermost node that has failed. */
class NodeError extends Error {}

export function disposeAll(outputs: Outputs | undefined): void {
  outputs?.forEach((tensor) => tensor?.dispose());
}

/** The tensors of one pass over a plan. It owns those that steps have made, and frees each at its last use. */
export class Frame {
  readonly slots: (Outputs | undefined)[];
  private readonly uses: number[];
  private readonly owned = new Set<number>();

  constructor(plan: Plan, fed: Outputs) {
    this.slots = plan.constants.slice();
    this.uses = plan.uses.slice();
    plan.feeds.forEach(({slot, index}, position) => {
      if (fed[position]) (this.slots[slot] ??= [])[index] = fed[position];
    });
  }

  get({slot, index}: Source): Tensor | undefined {
    return this.slots[slot]?.[index];
  }

  /** Takes tensors over. They are kept, since a scope may end while an asynchronous run waits. */
  set(slot: number, outputs: Outputs | undefined): void {
    this.slots[slot] = outputs;
    outputs?.forEach((tensor) => tensor && keep(tensor));
    this.owned.add(slot);
  }

  /** Notes that a step has read its inputs. */
  release({sources}: Step): void {
    for (const {slot} of sources) this.use(slot, 1);
  }

  use(slot: number, times: number): void {
    if ((this.uses[slot] -= times) === 0 && this.owned.delete(slot)) disposeAll(this.slots[slot]);
  }

  dispose(): void {
    for (const slot of this.owned) disposeAll(this.slots[slot]);
  }
}

/** Calls an executor, and gives outputs that nothing else refers to, or a task that makes such. */
function call(step: Step, inputs: Tensor[], run: Run): Outputs | Task<Outputs> {
  const {node, executor} = step;
  const firstNewId = state.nextTensorId;
  const owned = (tensor: Tensor): Tensor => (tensor.id < firstNewId ? tensor.clone() : tensor);
  const execute = (attrs: object): ReturnType<typeof executor> => executor(inputs, attrs, run, node);
  const result = scoped(() => {
    const given = step.isChecked
      ? execute(node.attrs)
      : honouringAttributes(node, executor, run.context, execute);
    step.isChecked = true;
    return given instanceof Tensor
      ? owned(given)
      : Array.isArray(given)
        ? given.map((tensor) => tensor && owned(tensor))
        : given;
  });
  return result instanceof Tensor ? [result] : result;
}

/** Runs a step, unless it lies on a branch that was not taken. The caller owns the outputs. */
export function* runStep(step: Step, slots: Frame['slots'], run: Run): Task<Outputs | undefined> {
  const {node, executor, sources} = step;
  const inputs: Tensor[] = [];
  for (const {slot, index} of sources) {
    const outputs = slots[slot];
    if (outputs && index >= outputs.length)
      fail(`the node '${node.name}' reads an output that is not there.`);
    if (!(index < 0 ? outputs : outputs?.[index]) && !executor.merges) return undefined;
    if (index !== CONTROL) inputs.push(outputs?.[index] as Tensor);
  }
  try {
    const {reads = [], isEager} = executor;
    if (isEager) run.resolve?.();
    for (const position of Array.isArray(reads) ? reads : reads(inputs, node)) {
      if (!inputs[position]) continue;
      if (run.resolve) inputs[position] = run.resolve(inputs[position]);
      else if (run.isAsync) yield* download(inputs[position]);
    }
    const result = call(step, inputs, run);
    return Array.isArray(result) ? result : yield* result;
  } catch (cause) {
    if (cause instanceof NodeError) throw cause;
    throw new NodeError(`The node '${node.name}' (${node.op}) failed. ${messageOf(cause)}`, {cause});
  }
}

/** Runs steps one by one. */
export function* interpret(steps: Step[], frame: Frame, run: Run): Task<void> {
  for (const step of steps) {
    if (run.isInSlices) yield;
    const outputs = yield* runStep(step, frame.slots, run);
    frame.set(step.slot, outputs);
    if (outputs) run.observe?.(step.node, outputs);
    frame.release(step);
  }
}

/** A way to fill a frame that is faster than the interpreter. */
export type Accelerator = (plan: Plan, frame: Frame, run: Run, isBody: boolean) => Task<void>;

let accelerator: Accelerator | undefined;

/** Has all graph models run through the compiler. Without this call it stays out of a bundle. */
export function registerAccelerator(given: Accelerator): void {
  accelerator = given;
}

/** Runs a plan on tensors that stay the caller's, and gives a new tensor for each fetch that has one. */
export function* runPlan(plan: Plan, fed: Outputs, run: Run, isBody = true): Task<Outputs> {
  if (plan.obstacle) fail(plan.obstacle);
  const frame = new Frame(plan, fed);
  try {
    yield* accelerator?.(plan, frame, run, isBody) ?? interpret(plan.steps, frame, run);
    return plan.fetches.map((source) => frame.get(source)?.clone());
  } finally {
    frame.dispose();
  }
}
