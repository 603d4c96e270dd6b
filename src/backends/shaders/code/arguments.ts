import type {Expression} from '../../../formulas/expression.js';
import type {Block, Operand} from '../operand.js';
import type {Input} from './builder.js';
import {BoundChain, type ChainCode} from './chain.js';

/** A number is an int32, and a float goes as its `bitsOf`. At most one is a chain. */
export type Argument =
  number | Operand | BoundChain | boolean | string | undefined | Argument[] | {[name: string]: Argument};

/** Arguments as a generator sees them. Numbers are uniforms, so a new shape compiles nothing. */
export type Seen<A> = Argument extends A
  ? unknown
  : A extends number
    ? Expression
    : A extends Operand
      ? Input
      : A extends BoundChain
        ? ChainCode
        : {[K in keyof A]: Seen<A[K]>};

/** The arguments with their leaves replaced, in order. */
export function mapArguments(
  args: Argument,
  replace: (leaf: number | Operand | BoundChain) => unknown,
): unknown {
  if (typeof args !== 'object') return typeof args === 'number' ? replace(args) : args;
  if (Array.isArray(args)) return args.map((each) => mapArguments(each, replace));
  if (args instanceof BoundChain || 'block' in args) return replace(args as Operand | BoundChain);
  const mapped: Record<string, unknown> = {};
  for (const name in args) mapped[name] = mapArguments(args[name], replace);
  return mapped;
}

/** Arguments as a launch takes them. The chain's tensors and their numbers come last. */
export interface Arguments {
  /** All that a generator can tell of them. */
  key: string;
  words: number[];
  inputs: Block[];
  chain?: BoundChain;
}

export function flatten(args: Argument): Arguments {
  const flat: Arguments = {key: '', words: [], inputs: [], chain: undefined};
  const take = (leaf: number | Operand | BoundChain): boolean => {
    if (typeof leaf === 'number') flat.words.push(leaf);
    else if (leaf instanceof BoundChain) flat.chain = leaf;
    else flat.inputs.push(leaf.block);
    return typeof leaf === 'object' && 'dtype' in leaf && leaf.dtype === 'float32';
  };
  flat.key = JSON.stringify(mapArguments(args, take));
  mapArguments(flat.chain?.tensors, take);
  return flat;
}
