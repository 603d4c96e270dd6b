// How shaders take the compiler's chains of elementwise calls.
import {type Chain, chainFormulas, chainKey, resultOf} from '../../../compiler/fusion.js';
import {type Expression, kindOf} from '../../../formulas/expression.js';
import {asWords, bitsOf, hostValues, type Operand} from '../operand.js';
import type {Input, ShaderBuilder} from './builder.js';
import {evaluate} from './evaluate.js';
import {asBits, bitsAs} from './nodes.js';

/** The most tensors that a chain reads. With a kernel's two inputs and output, that is the 8 that WebGPU promises. */
export const MAX_TENSORS = 5;

/** The bits of a source that is one value which the host knows. It is passed as a uniform. */
function scalarOf(source: Operand | {float: number}): number | undefined {
  if ('float' in source) return bitsOf(source.float);
  const value = source.block.fill ?? (source.block.size === 1 ? hostValues(source)?.[0] : undefined);
  return value === undefined ? undefined : bitsOf(value, source.dtype);
}

/** The sources that a shader must load. */
export function tensorsOf({sources}: Chain<Operand>, isEpilogue = false): Operand[] {
  return sources
    .slice(Number(isEpilogue))
    .filter((source): source is Operand => scalarOf(source) === undefined);
}

/** Computes a chain on four lanes, and gives its bits. `load` reads one of its tensors, given that tensor's numbers. */
export type ChainCode = (
  load: (x: Input, numbers: Expression[]) => Expression,
  head?: Expression,
) => Expression;

/** A chain as a shader's argument. `numbersOf` says where to read each of `tensorsOf` it. */
export class BoundChain {
  readonly key: string;
  readonly tensors: {x: Operand; numbers: number[]}[] = [];
  readonly scalars: number[] = [];
  /** Where each source comes from. */
  private readonly origins: ['head' | 'tensors' | 'scalars', number][];

  constructor(
    private readonly chain: Chain<Operand>,
    isEpilogue: boolean,
    numbersOf: (tensor: Operand, slot: number) => number[],
  ) {
    this.origins = chain.sources.map((source, index) => {
      if (isEpilogue && index === 0) return ['head', 0];
      const [bits, x] = [scalarOf(source), source as Operand];
      if (bits !== undefined) return ['scalars', this.scalars.push(bits) - 1];
      return ['tensors', this.tensors.push({x: asWords(x), numbers: numbersOf(x, this.tensors.length)}) - 1];
    });
    this.key = `${chainKey(chain)} ${this.origins}`;
  }

  /** The bits of the result, given those of the sources. */
  evaluate(fn: ShaderBuilder, bits: Record<'head' | 'tensors' | 'scalars', Expression[]>): Expression {
    const {chain, origins} = this;
    const inputs = chain.sources.map((source, index) =>
      bitsAs('dtype' in source ? kindOf(source.dtype) : 'float', bits[origins[index][0]][origins[index][1]]),
    );
    return asBits(evaluate(fn, chainFormulas(chain, [resultOf(chain)])[0], inputs));
  }

  /** How many primitives it computes. */
  get length(): number {
    const nodes = new Set(chainFormulas(this.chain, [resultOf(this.chain)]));
    for (const {args} of nodes) for (const arg of args) if (arg.args.length > 0) nodes.add(arg);
    return [...nodes].filter(({op}) => op !== 'builtIn').length;
  }
}
