import type {BoundedCache} from '../../../core/bounded-cache.js';
import {equal, type Expression, kindOf, less} from '../../../formulas/expression.js';
import type {Dispatch} from '../dispatch.js';
import {vectorsIn} from '../operand.js';
import {type Argument, mapArguments, type Seen} from './arguments.js';
import {ShaderBuilder} from './builder.js';
import {BoundChain, type ChainCode} from './chain.js';
import {asBits, HEADER, type Statement, uniform} from './nodes.js';

/** What each API prints in its own language. The uniforms lie in an array of vectors of ints. */
export interface Shader {
  body: Statement[];
  inputs: string[];
  uniformVectors: number;
  /** The lengths of the workgroup's arrays. */
  shared: number[];
  parts: number;
  /** The keys of the chains that it can compute, and where their scalars start among the uniforms. */
  variants: string[];
  scalarsAt: number;
}

/** A dispatch as a driver takes it. */
export interface Launch {
  shader: Shader;
  uniforms: Int32Array<ArrayBuffer>;
  dispatch: Dispatch;
}

/** A longer chain gets a shader of its own, since software GPUs run every branch. */
const MAX_SHARED_LENGTH = 23;
const MAX_VARIANTS = 8;

function longest<Item>(lists: Item[][]): Item[] {
  return lists.reduce((most, list) => (list.length > most.length ? list : most), []);
}

/** A dispatch's shader, in which a uniform picks one of `chains`. */
function build({args, generate, parts}: Dispatch, chains: BoundChain[], variants: string[]): Shader {
  const fn = new ShaderBuilder();
  const inputs: string[] = [];
  let words = HEADER.length;
  const see = <A extends Argument>(given: A): Seen<A> =>
    mapArguments(given, (leaf) => {
      if (typeof leaf === 'number') return fn.let(uniform(words++));
      if (leaf instanceof BoundChain) return computeChain;
      return fn.input(inputs.push(`t${inputs.length}`) - 1, kindOf(leaf.dtype));
    }) as Seen<A>;
  const computeChain: ChainCode = (load, head) => {
    const guarded = (condition: Expression, body: () => void): void =>
      chains.length > 1 ? fn.when(condition, body) : body();
    const loaded = tensors.map(({x, numbers}, slot) => {
      const bits = fn.variable(0, 4);
      guarded(less(slot, uniform(HEADER.tensors)), () => bits.set(load(x, numbers)));
      return bits;
    });
    const sources = {head: head ? [asBits(head)] : [], tensors: loaded, scalars};
    const result = fn.variable(0, 4);
    chains.forEach((chain, index) =>
      guarded(equal(uniform(HEADER.variant), index), () => result.set(chain.evaluate(fn, sources))),
    );
    return result;
  };
  const seen = see(args);
  const tensors = see(longest(chains.map((chain) => chain.tensors)));
  const scalarsAt = words;
  const scalars = see(longest(chains.map((chain) => chain.scalars)));
  generate(fn, seen);
  const {body, shared} = fn;
  return {body, inputs, uniformVectors: vectorsIn(words), shared, parts, variants, scalarsAt};
}

function launchOf(dispatch: Dispatch, shader: Shader): Launch {
  const {count, words, chain} = dispatch;
  const uniforms = new Int32Array(4 * shader.uniformVectors);
  uniforms[HEADER.count] = count;
  uniforms.set(words, HEADER.length);
  if (chain) {
    uniforms[HEADER.variant] = shader.variants.indexOf(chain.key);
    uniforms[HEADER.tensors] = chain.tensors.length;
    uniforms.set(chain.scalars, shader.scalarsAt);
  }
  return {shader, uniforms, dispatch};
}

/** The part of a launch that starts at an invocation. */
export function startingAt(launch: Launch, firstId: number): Launch {
  const uniforms = launch.uniforms.slice();
  uniforms[HEADER.firstId] = firstId;
  return {...launch, uniforms};
}

/**
 * Gives each dispatch a shader. Those that differ only in their chains share one, so that a model's convolutions
 * are compiled once, whatever follows each.
 */
export function link(dispatches: Dispatch[], shaders: BoundedCache<string, Shader>): Launch[] {
  const groupsByKey = new Map<string, BoundChain[][]>();
  const isShort = ({length}: BoundChain): boolean => length <= MAX_SHARED_LENGTH;
  const join = (key: string, chain: BoundChain): BoundChain[] => {
    const groups = groupsByKey.get(key) ?? [];
    groupsByKey.set(key, groups);
    const known = groups.find((group) => group.some((other) => other.key === chain.key));
    if (known) return known;
    const open = groups.findIndex(
      (group) => group.length < MAX_VARIANTS && isShort(chain) && isShort(group[0]),
    );
    const group = groups[open < 0 ? groups.push([]) - 1 : open];
    group.push(chain);
    return group;
  };
  const keys = dispatches.map(({name, parts, key}) => `${name} ${parts} ${key}`);
  const groups = dispatches.map(({chain}, index) => (chain ? join(keys[index], chain) : []));
  return dispatches.map((dispatch, index) => {
    const variants = groups[index].map(({key}) => key);
    const key = keys[index] + [...variants].sort().join('#');
    const shader = shaders.obtain(key, () => build(dispatch, groups[index], variants));
    return launchOf(dispatch, shader);
  });
}
