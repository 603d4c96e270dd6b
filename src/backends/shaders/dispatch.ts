// A kernel's body computes nothing. It leaves on each block that it fills the dispatch that does so, and the backend
// collects those from the outputs back, to run them at once or keep them as a program.
import {add, equal, type Expression, min, mul, select, sub} from '../../formulas/expression.js';
import {type Argument, type Arguments, flatten, type Seen} from './code/arguments.js';
import type {ShaderBuilder} from './code/builder.js';
import {asBits, vector} from './code/nodes.js';
import {bitsOf, type Block, type Operand, vectorsIn} from './operand.js';

/** What the tuned kernels may ask of a device. */
export interface Abilities {
  /** The most vectors that one invocation stores: 4, or 1. */
  parts: number;
  /** An invocation can store anywhere, and not only at its own place. */
  scatters: boolean;
  /** Workgroups have memory that is faster than the rest. */
  sharesMemory: boolean;
}

export interface Work {
  /** Shaders are cached by this and by what `Seen` leaves of the arguments, so a generator may depend on nothing else. */
  name: string;
  /** About how many loads one invocation makes, if that can be thousands. */
  steps?: number;
}

/** Runs the code that `generate` writes for each `id` below `count`. */
export interface Job<A> extends Work {
  args: A;
  generate(fn: ShaderBuilder, args: Seen<A>): void;
  count: number;
  /** How many vectors each invocation stores. Unless the device `scatters`, part `p` is vector `p * count + id`. */
  parts: number;
}

export interface Dispatch extends Job<unknown>, Arguments {
  args: Argument;
  output: Block;
}

type PendingBlock = Block & {writer?: (abilities: Abilities) => Job<unknown> & {args: Argument}};

/** The most turns of one invocation's loop. What is longer takes passes. */
export const MAX_TURNS = 2 ** 13;

/** The most steps that the GPU is given at once. A system resets a GPU that is busy with one thing for seconds. */
const MAX_STEPS = 2 ** 28;

/** Cuts `count` groups of `size` invocations into the stretches that a driver submits one by one. */
export function slicesOf(
  {steps = 1}: Pick<Dispatch, 'steps'>,
  count: number,
  size: number,
): [first: number, count: number][] {
  const most = Math.max(1, Math.floor(MAX_STEPS / (size * steps)));
  const slices: [number, number][] = [];
  for (let first = 0; first < count; first += most) slices.push([first, Math.min(most, count - first)]);
  return slices;
}

/** The last dispatch that reads or writes each block. */
export function lastUses(dispatches: Dispatch[]): Map<Block, Dispatch> {
  const lastUse = new Map<Block, Dispatch>();
  for (const dispatch of dispatches) {
    for (const block of [dispatch.output, ...dispatch.inputs]) lastUse.set(block, dispatch);
  }
  return lastUse;
}

/** Fills an operand by the job that `plan` gives for the device. */
export function dispatch<A extends Argument>(
  {block}: Pick<Operand, 'block'>,
  plan: (abilities: Abilities) => Job<A>,
): void {
  if (block.size > 0) (block as PendingBlock).writer = plan as PendingBlock['writer'];
}

/** Takes the dispatches that fill those blocks, each after the ones that fill its inputs. */
export function takeDispatches(blocks: PendingBlock[], abilities: Abilities): Dispatch[] {
  const dispatches: Dispatch[] = [];
  const waiting = [...blocks].reverse() as (PendingBlock | Dispatch)[];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    if ('output' in next) {
      const input = next.inputs.find((block: PendingBlock) => block.writer);
      if (input) waiting.push(next, input);
      else dispatches.push(next);
    } else if (next.writer) {
      const job = next.writer(abilities);
      waiting.push({...job, ...flatten(job.args), output: next});
      next.writer = undefined;
    }
  }
  return dispatches;
}

/** Gives the elements from index `at` on. */
type Generator<A> = (fn: ShaderBuilder, at: Expression, args: Seen<A>) => Expression;

/** Fills `out` four elements at a time. */
export function perVector<A extends Argument>(
  out: Pick<Operand, 'block'>,
  work: Work,
  args: A,
  compute: Generator<A>,
): void {
  const generate = (fn: ShaderBuilder, seen: Seen<A>): void =>
    fn.store(0, fn.id, compute(fn, fn.let(mul(fn.id, 4)), seen));
  dispatch<A>(out, () => ({...work, args, generate, count: vectorsIn(out.block.size), parts: 1}));
}

/** Fills `out` one element at a time, or four where they come in runs of `run` that read runs alike. */
export function perElement<A extends Argument>(
  out: Operand,
  {name, run = 1, steps = 1}: Work & {run?: number},
  args: A,
  compute: Generator<A>,
): void {
  if (run % 4 === 0) return perVector(out, {name, steps}, args, compute);
  const work = {name: `${name} by lane`, steps: 4 * steps};
  perVector(out, work, {own: args, size: out.block.size}, (fn, at, {own, size}) => {
    const result = fn.accumulator('int');
    fn.lanes = 1;
    fn.range(0, min(sub(size, at), 4), 1, (lane) => {
      const element = asBits(compute(fn, fn.let(add(at, lane)), own));
      result.set(select(equal(vector([0, 1, 2, 3]), lane), element, result));
    });
    return result;
  });
}

/** Writes out a block that has a `fill`, for a shader that must load it. */
export function spread(block: Block): void {
  perVector({block}, {name: 'fill'}, bitsOf(block.fill as number, block.dtype), (_fn, _at, bits) => bits);
}
