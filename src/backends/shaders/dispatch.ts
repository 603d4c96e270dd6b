// A kernel's body computes nothing: it records dispatches, which the backend runs at once or keeps as a program.
import type {Chain} from '../../compiler/fusion.js';
import type {StoredBuffer} from '../../core/buffer-backend.js';
import type {DataType, TypedArray} from '../../core/dtypes.js';
import {sizeOf} from '../../core/shapes.js';
import type {Spec} from '../../core/types.js';
import type {StridedView} from '../../kernels/geometry/strided-view.js';
import type {Abilities, Storage} from './runtime/driver.js';

/** Elements in row-major order, four bytes each and four to a vector. What follows them in the last vector is undefined. */
export interface Block extends Pick<StoredBuffer<Storage>, 'size' | 'dtype' | 'values' | 'storage'> {
  /** The one value of a block that is the same throughout. It takes no memory until a shader must load it. */
  fill?: number;
}

/** A tensor as a kernel's body sees it. */
export interface Operand extends Spec {
  block: Block;
  /** On the output of a `head` kernel: what to compute from its result before that is stored. */
  epilogue?: Chain<Operand>;
  /** On a chain's source: how it is read for the output's shape, if it is not broadcast. */
  view?: StridedView;
}

/** Each is an `int`, or for a list of two to four an `ivec`. A float goes as its `bitsOf`. */
export type Uniforms = Record<string, number | number[]>;

/** Code, in the language of `code/language.ts`, with its arguments. */
export interface Fragment {
  source: string;
  inputs: Record<string, Block>;
  uniforms: Uniforms;
  /** About how many loads one invocation makes, if that can be thousands. */
  steps?: number;
  /** What stands for `#chain` in the source: a statement that loads each tensor, and code that returns the result. */
  chain?: {loads: string[]; code: string};
}

/** Calls the source's `void compute(int id)` for each `id` below `count`. */
export interface Dispatch extends Fragment {
  output: Block;
  count: number;
  /** How many vectors each call stores. Unless the device `scatters`, part `p` of call `id` is vector `p * count + id`. */
  parts: number;
}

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
    for (const block of [dispatch.output, ...Object.values(dispatch.inputs)]) lastUse.set(block, dispatch);
  }
  return lastUse;
}

let recording: {dispatches: Dispatch[]; abilities: Abilities};

/** The dispatches that a body makes. */
export function record(abilities: Abilities, body: () => void): Dispatch[] {
  recording = {dispatches: [], abilities};
  body();
  return recording.dispatches.splice(0);
}

/** What the device that is being recorded for can do. */
export function abilities(): Abilities {
  return recording.abilities;
}

export function vectorsIn(size: number): number {
  return Math.ceil(size / 4);
}

const word = new Int32Array(1);
const wordAsFloat = new Float32Array(word.buffer);

/** The four bytes that hold a value of that dtype. */
export function bitsOf(value: number, dtype: DataType = 'float32'): number {
  if (dtype === 'float32') wordAsFloat[0] = value;
  else word[0] = dtype === 'bool' ? Number(Number(value) !== 0) : value;
  return word[0];
}

export function temporary(shape: number[], dtype: DataType = 'float32'): Operand {
  return {shape, dtype, block: {size: sizeOf(shape), dtype, values: undefined, storage: undefined}};
}

/** Numbers that the host has worked out. A compiled program uploads them once. */
export function table(values: Int32Array | Float32Array): Operand {
  const operand = temporary([values.length], values instanceof Int32Array ? 'int32' : 'float32');
  operand.block.values = values;
  return operand;
}

/** The same elements in another shape. */
export function reshaped({block, dtype}: Operand, shape: number[]): Operand {
  return {shape, dtype, block};
}

/** An operand's values, if the host has them. */
export function hostValues({block}: Operand): TypedArray | undefined {
  return block.values as TypedArray | undefined;
}

export function dispatch(work: Dispatch): void {
  if (work.output.size > 0) recording.dispatches.push(work);
}

/** Writes out a block that has a `fill`, for a shader that must load it. */
export function spread(block: Block): void {
  const uniforms = {bits: bitsOf(block.fill as number, block.dtype)};
  perVector({source: 'ivec4 vector(int at) {\nreturn ivec4(bits);\n}', inputs: {}, uniforms}, {block});
}

/** Fills `out` with the source's `ivec4 vector(int at)`, where `at` is the index of a vector's first element. */
export function perVector(fragment: Fragment, {block}: Pick<Operand, 'block'>): void {
  const source = `${fragment.source}\nvoid compute(int id) {\nstore(0, id, vector(4 * id));\n}`;
  dispatch({...fragment, source, output: block, count: vectorsIn(block.size), parts: 1});
}

/**
 * Fills `out` with the source's `Value element(int at)`. `Value` is `float` or `int` by the dtype, and `xValue(i)`
 * loads one. Where elements come in runs of `run` that read runs alike, and that is a multiple of 4, it is a vector.
 */
export function perElement(
  source: string,
  operands: Record<string, Operand>,
  uniforms: Uniforms,
  out: Operand,
  {run = 1, dtype = out.dtype, steps = 1}: {run?: number; steps?: number; dtype?: DataType} = {},
): void {
  const isFloat = dtype === 'float32';
  const isVector = run % 4 === 0;
  const type = isVector ? (isFloat ? 'vec4' : 'ivec4') : isFloat ? 'float' : 'int';
  const typed = source
    .replace(/\bValue\b/g, type)
    .replace(/\BValue\(/g, `${isFloat ? 'Float' : 'Int'}${isVector ? 's' : ''}(`);
  const body = isVector
    ? `return ${isFloat ? 'bitsOf' : ''}(element(at));`
    : `ivec4 result = ivec4(0);
      for (int lane = 0; lane < min(4, total - at); lane++) {
        result = select(result, ivec4(${isFloat ? 'intOf' : ''}(element(at + lane))), equal(ivec4(0, 1, 2, 3), ivec4(lane)));
      }
      return result;`;
  perVector(
    {
      source: `${typed}\nivec4 vector(int at) {\n${body}\n}`,
      inputs: Object.fromEntries(Object.entries(operands).map(([name, {block}]) => [name, block])),
      uniforms: {...uniforms, total: out.block.size},
      steps: isVector ? steps : 4 * steps,
    },
    out,
  );
}
