// Elementwise formulas are trees over these primitives, which each generating backend renders.
import type {AnyContract, Contract, Each} from '../core/contract.js';
import type {DataType} from '../core/dtypes.js';

/** float32, int32, or the result of a comparison. A bool tensor enters a formula as the int 0 or 1. */
export type Kind = 'float' | 'int' | 'mask';

export type Primitive =
  /** On floats or ints, which wrap. `min` and `max` give NaN if the first operand is NaN, and ignore a NaN second. */
  | 'add'
  | 'sub'
  | 'mul'
  | 'neg'
  | 'abs'
  | 'min'
  | 'max'
  /** On floats. `mulAdd` is `a * b + c`, with or without rounding between; `round` sends halves to even. */
  | 'div'
  | 'mulAdd'
  | 'sqrt'
  | 'floor'
  | 'ceil'
  | 'trunc'
  | 'round'
  /** On ints, toward zero, and 0 for a zero divisor. */
  | 'quotient'
  /** On floats: `a - trunc(a / b) * b`, in as much precision as the backend has. */
  | 'remainder'
  | 'less'
  | 'lessEqual'
  | 'equal'
  | 'select'
  /** On masks, or on the bits of ints. Shifts are by a constant, and `shiftRight` keeps the sign. */
  | 'and'
  | 'or'
  | 'xor'
  | 'not'
  | 'shiftLeft'
  | 'shiftRight'
  /** `toInt` drops the fraction, saturates and gives 0 for NaN. The other two keep the bits. */
  | 'toFloat'
  | 'toInt'
  | 'bitsOf'
  | 'fromBits';

export interface Expression {
  /** An `input` is numbered by `value`. A `builtIn` is its first operand, unless the backend has `name` for the rest. */
  op: Primitive | 'input' | 'constant' | 'builtIn';
  kind: Kind;
  args: Expression[];
  value?: number;
  name?: string;
  /** On a `select`: the first branch is long and seldom taken, so it is best computed only when it is needed. */
  rare?: boolean;
  /** On an `input` that a shader has made, which `name` describes: 1, or 4 for a vector. */
  lanes?: number;
}

/** A plain number takes the kind of what it is combined with, unless that is int and it has a fraction. */
export type Term = Expression | number;

function node(op: Expression['op'], kind: Kind, args: Expression[]): Expression {
  return {op, kind, args};
}

export function kindOf(dtype: DataType): Kind {
  return dtype === 'float32' ? 'float' : 'int';
}

export function input(index: number, kind: Kind): Expression {
  return {op: 'input', kind, args: [], value: index};
}

export function constant(value: number, kind: Kind): Expression {
  return {op: 'constant', kind, args: [], value};
}

/** A term's value as another kind. A mask is 1 where it holds, and a number is true where it is not zero. */
export function convert(term: Term, kind: Kind): Expression {
  if (typeof term === 'number')
    return kind === 'mask' ? convert(constant(term, 'float'), kind) : constant(term, kind);
  if (term.kind === kind) return term;
  if (kind === 'mask') return not(equal(term, 0));
  if (term.kind === 'mask') return select(term, constant(1, kind), constant(0, kind));
  return node(kind === 'float' ? 'toFloat' : 'toInt', kind, [term]);
}

/** A term as an element of a tensor of that dtype. */
function asElement(term: Term, dtype: DataType): Expression {
  return convert(dtype === 'bool' ? convert(term, 'mask') : term, kindOf(dtype));
}

function matched(terms: Term[]): Expression[] {
  const isInt = (term: Term): boolean =>
    typeof term === 'number' ? term === (term | 0) : term.kind !== 'float';
  const kind = terms.every(isInt) && terms.some((term) => typeof term !== 'number') ? 'int' : 'float';
  return terms.map((term) => convert(term, kind));
}

type Builder = (...terms: Term[]) => Expression;

/** A primitive on operands of one kind: floats if any is. */
function numeric(op: Primitive, result?: Kind): Builder {
  return (...terms) => {
    const args = matched(terms);
    return node(op, result ?? args[0].kind, args);
  };
}

/** A primitive whose operands are converted to a fixed kind. */
function fixed(op: Primitive, kind: Kind, result: Kind = kind): Builder {
  return (...terms) =>
    node(
      op,
      result,
      terms.map((term) => convert(term, kind)),
    );
}

export const add = numeric('add');
export const sub = numeric('sub');
export const mul = numeric('mul');
export const neg = numeric('neg');
export const abs = numeric('abs');
export const min = numeric('min');
export const max = numeric('max');
export const less = numeric('less', 'mask');
export const lessEqual = numeric('lessEqual', 'mask');
export const equal = numeric('equal', 'mask');
export const div = fixed('div', 'float');
export const mulAdd = fixed('mulAdd', 'float');
export const sqrt = fixed('sqrt', 'float');
export const floor = fixed('floor', 'float');
export const ceil = fixed('ceil', 'float');
export const trunc = fixed('trunc', 'float');
export const round = fixed('round', 'float');
export const remainder = fixed('remainder', 'float');
export const quotient = fixed('quotient', 'int');
export const and = fixed('and', 'mask');
export const or = fixed('or', 'mask');
export const not = fixed('not', 'mask');
export const bitAnd = fixed('and', 'int');
export const bitXor = fixed('xor', 'int');
export const shiftLeft = fixed('shiftLeft', 'int');
export const shiftRight = fixed('shiftRight', 'int');
export const bitsOf = fixed('bitsOf', 'float', 'int');
export const fromBits = fixed('fromBits', 'int', 'float');

export function select(condition: Term, whenTrue: Term, whenFalse: Term): Expression {
  const branches = matched([whenTrue, whenFalse]);
  return node('select', branches[0].kind, [convert(condition, 'mask'), ...branches]);
}

/** `select`, for a `seldom` that is worth a branch. */
export function selectRare(condition: Term, seldom: Term, usual: Term): Expression {
  return {...select(condition, seldom, usual), rare: true};
}

/** `portable`, for which a shader may use its language's function `name` of `args` if that is exact enough. */
export function builtIn(name: string, args: Expression[], portable: Expression): Expression {
  return {op: 'builtIn', kind: portable.kind, args: [portable, ...args], name};
}

/** One elementwise kernel, for every backend that generates code. */
export interface Formula {
  contract: AnyContract;
  /** The numeric attributes. They are passed at run time, so that a new value compiles nothing. */
  parameters: string[];
  /** The output's element, of `kindOf(dtype)`. `terms` has the inputs and the parameters, which are floats, by name. */
  build(terms: Record<string, Expression>, dtype: DataType): Expression;
}

/** A formula typed by its contract. Its result is converted to `dtype`, which is the output's. */
export function formula<I, A, P extends keyof A & string = never>(
  contract: Contract<I, A>,
  build: (terms: Each<I, Expression> & Record<NoInfer<P>, Expression>, dtype: DataType) => Term,
  parameters: P[] = [],
): Formula {
  return {contract, parameters, build: (terms, dtype) => asElement(build(terms as never, dtype), dtype)};
}
