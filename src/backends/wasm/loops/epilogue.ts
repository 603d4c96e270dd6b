// Applies a chain of elementwise calls to a kernel's results while they are still in registers.
import {type Chain, chainFormulas, chainKey, resultOf, withHead} from '../../../compiler/fusion.js';
import {Add} from '../../../core/contracts.js';
import {sizeOf} from '../../../core/shapes.js';
import {minus, plus, quotient, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {cast, i32, ints} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import {Pointer} from '../../../codegen/pointer.js';
import {renderFormulas} from '../../../codegen/render-formula.js';
import {HAS_MACHINE_CODE} from '../../../codegen/target.js';
import type {Address, Float, Launcher, Operand, Seen} from '../launch.js';
import {runChain} from './elementwise.js';

/**
 * How a source lines up with the output: one value, one for each channel, or one for each element. Two
 * numbers are its channels and the output's, where it has fewer and the rest count as zeros.
 */
type Spread = 'scalar' | 'channel' | 'full' | [number, number];

export type EpilogueSources = (Address | Float | undefined)[];

/** An epilogue's part of a routine's variant. Its JSON is its key. */
export interface EpilogueVariant {
  chain: Chain<Operand>;
  spreads: (Spread | undefined)[];
  /** The source that the first step adds, from which sums can start instead. */
  bias?: number;
  toJSON(): string;
}

function spreadOf(source: Operand | Float, {shape}: Operand): Spread | undefined {
  const size = 'shape' in source ? sizeOf(source.shape) : 1;
  if (size === 1) return 'scalar';
  if (size === shape.at(-1) && (source as Operand).shape.at(-1) === size) return 'channel';
  if (size === sizeOf(shape)) return 'full';
  if (!HAS_MACHINE_CODE) return undefined;
  const [own, all] = [(source as Operand).shape, shape].map((lengths) => lengths.at(-1) as number);
  return own > 1 && own < all ? [own, all] : undefined;
}

/** The arguments and the variant of `out.epilogue`, which may be absent. With `isSum`, a bias goes into `initial`. */
export function planEpilogue(out: Operand, isSum = true): [EpilogueSources, EpilogueVariant] {
  const chain = out.epilogue ?? withHead(out);
  const spreads = chain.sources.map((source) => spreadOf(source, out));
  const [first, ...later] = chain.steps;
  const added = isSum && first?.formula.contract === Add ? Math.max(...Object.values(first.operands)) : 0;
  const isBias =
    added > 0 &&
    spreads[added] === 'channel' &&
    !later.some(({operands}) => Object.values(operands).includes(0));
  return [
    chain.sources.map((source, index) => (index > 0 ? source : undefined)),
    {
      chain,
      spreads,
      bias: isBias ? added : undefined,
      toJSON: () => `${chainKey(chain)} ${spreads} ${isBias}`,
    },
  ];
}

/** Has `compute` apply `out.epilogue` if it can and the sources line up, and otherwise runs it as a loop of its own. */
export function computeWithEpilogue(
  launcher: Launcher,
  out: Operand,
  canApply: boolean,
  compute: (out: Operand) => void,
): void {
  const {epilogue, shape} = out;
  if (!epilogue?.steps.length || (canApply && epilogue.sources.every((source) => spreadOf(source, out))))
    return compute(out);
  const plain = {...launcher.scratch(sizeOf(shape)), shape, dtype: (epilogue.sources[0] as Operand).dtype};
  compute(plain);
  runChain(launcher, withHead(plain, epilogue), [resultOf(epilogue)], [out]);
}

/** An epilogue at one place in the output. A vector lies `channels` on from there, in a pixel that starts `elements` on. */
export interface EpilogueSite {
  /** What a sum starts from. */
  initial(channels: Dim, lanes: Dim): Expr;
  /** What to store, given the kernel's own result. */
  apply(result: Expr, channels: Dim, elements: Dim, lanes: Dim): Expr;
}

/** The site of no epilogue. */
export const PLAIN_SITE: EpilogueSite = {
  initial: () => cast(ints.splat(0), 'floats'),
  apply: (result) => result,
};

/**
 * Gives the site at a channel, and at an index into the flat output. A vector's lanes are neighbouring channels or,
 * with `laneStride`, one channel of pixels that lie so far apart.
 */
export function emitEpilogue(
  fn: FunctionBuilder,
  sources: Seen<EpilogueSources>,
  {chain, spreads, bias}: EpilogueVariant,
  laneStride?: Dim,
): (channel: Dim, element: Dim) => EpilogueSite {
  const formulas = chainFormulas(chain, [resultOf(chain)], bias === undefined ? 0 : 1);
  const fixed = sources.map((source, index) =>
    source instanceof Pointer && spreads[index] === 'scalar' ? fn.let(source.loadSplat()) : source,
  );
  return (channel, element) => {
    const within = (spread: Spread | undefined, elements: Dim): Dim =>
      HAS_MACHINE_CODE && Array.isArray(spread) ? times(quotient(elements, spread[1]), spread[0]) : elements;
    const here = fixed.map((source, index) => {
      const spread = spreads[index];
      if (!(source instanceof Pointer)) return source;
      return fn.cursor(
        source.at(
          spread === 'full'
            ? element
            : spread === 'channel'
              ? channel
              : plus(within(spread, element), channel),
        ),
      );
    });
    const load = (index: number, channels: Dim, elements: Dim, lanes: Dim): Expr => {
      const source = here[index] as Pointer | Expr;
      if (!(source instanceof Pointer)) return source;
      const spread = spreads[index];
      if (HAS_MACHINE_CODE && Array.isArray(spread))
        return fn.let(
          source
            .at(plus(channels, within(spread, elements)))
            .load(i32.sub(minus(spread[0], channels), channel)),
        );
      if (spread === 'channel')
        return fn.let(source.at(channels).load(lanes, laneStride === undefined ? 1 : 0));
      return fn.let(source.at(plus(channels, elements)).load(lanes, laneStride));
    };
    return {
      initial: (channels, lanes) => (bias === undefined ? fn.floats(0) : load(bias, channels, 0, lanes)),
      apply: (result, channels, elements, lanes) =>
        renderFormulas(fn, formulas, (index) =>
          index === 0 ? result : load(index, channels, elements, lanes),
        )[0],
    };
  };
}
