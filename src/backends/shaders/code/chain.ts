// Elementwise calls as a tree, for one shader to compute together.
import type {Attributes} from '../../../core/contract.js';
import type {DataType} from '../../../core/dtypes.js';
import {type Expression, type Formula, input, kindOf} from '../../../formulas/expression.js';
import type {StridedView} from '../../../kernels/geometry/strided-view.js';
import {bitsOf, hostValues, type Operand, type Uniforms} from '../dispatch.js';
import {renderFormula} from './render-formula.js';

/** The most tensors that a chain reads. With a kernel's two inputs and output, that is the 8 that WebGPU promises. */
export const MAX_TENSORS = 5;

/** A tensor that is read through a view of the output's shape, or else broadcast. */
export interface Source extends Operand {
  view?: StridedView;
}

/** A number that is passed as a uniform. */
export interface Scalar {
  dtype: DataType;
  value: number;
}

/** In an epilogue, the result of the kernel that applies it. */
export interface Head {
  dtype: DataType;
  isHead: true;
}

export interface Step {
  formula: Formula;
  terms: Record<string, Term>;
  dtype: DataType;
}

export type Term = Source | Scalar | Head | Step;

/** A term as a scalar, if it is a tensor of one value that the host knows. */
function simplified(term: Term): Term {
  if (!('block' in term)) return term;
  const value = term.block.fill ?? (term.block.size === 1 ? hostValues(term)?.[0] : undefined);
  return value === undefined ? term : {dtype: term.dtype, value};
}

/** A call of an elementwise kernel. */
export function stepOf(
  formula: Formula,
  inputs: Record<string, Term>,
  attrs: Attributes,
  dtype: DataType,
): Step {
  const terms = {...inputs};
  for (const name of formula.parameters) terms[name] = {dtype: 'float32', value: attrs[name] as number};
  return {formula, terms, dtype};
}

/** What a shader needs to compute a term. It loads tensor `i` into `s<i>`, and has the head in `head`. */
export interface Chain {
  code: string;
  tensors: Source[];
  uniforms: Uniforms;
}

const MAX_CACHED = 512;
const codes = new Map<string, string>();

/** With `head`, the term's head is one more tensor. */
export function chainOf(root: Term, head?: Source): Chain {
  const tensors: Source[] = [];
  const uniforms: Uniforms = {};
  const leaves: string[] = [];
  const order = new Map<Term, number>();
  let key = '';
  let scalars = 0;
  const nameOf = (leaf: Term): string => {
    if ('block' in leaf) return `s${tensors.push(leaf) - 1}`;
    if (!('value' in leaf)) return head ? nameOf(head) : 'head';
    uniforms[`n${scalars}`] = bitsOf(leaf.value, leaf.dtype);
    return `ivec4(n${scalars++})`;
  };
  const visit = (term: Term): number => {
    if (!order.has(term)) {
      const text =
        'formula' in term
          ? term.formula.contract.name +
            Object.entries(term.terms).map(([name, operand]) => name + visit(operand))
          : (leaves[order.size] = nameOf(simplified(term)));
      key += `${text}:${term.dtype[0]} `;
      order.set(term, order.size);
    }
    return order.get(term) as number;
  };
  visit(root);

  let code = codes.get(key);
  if (code === undefined) {
    const built = new Map<Term, Expression>();
    for (const [term, index] of order) {
      const operands = (step: Step): Record<string, Expression> =>
        Object.fromEntries(
          Object.entries(step.terms).map(([name, operand]) => [name, built.get(operand) as Expression]),
        );
      built.set(
        term,
        'formula' in term ? term.formula.build(operands(term), term.dtype) : input(index, kindOf(term.dtype)),
      );
    }
    if (codes.size >= MAX_CACHED) codes.clear();
    codes.set(key, (code = renderFormula(built.get(root) as Expression, leaves)));
  }
  return {code, tensors, uniforms};
}

/** The tensors that a term reads, not counting a head. */
export function tensorsOf(root: Term): Source[] {
  const seen = new Set<Term>([root]);
  for (const term of seen)
    if ('formula' in term) for (const operand of Object.values(term.terms)) seen.add(operand);
  return [...seen].filter((term): term is Source => 'block' in simplified(term));
}
