import type {Expression, Primitive} from '../formulas/expression.js';
import {divide} from './division.js';
import type {FunctionBuilder} from './function-builder.js';
import {bits, cast, familyOf, floats, ints, masks} from './instructions.js';
import type {Expr} from './ir.js';

type Render = (...operands: Expr[]) => Expr;

/** The primitives that are not instructions of the same name on their operands' type. */
const SPECIAL: Partial<Record<Primitive, (operands: Expr[], fn: FunctionBuilder) => Expr>> = {
  select: ([mask, whenTrue, whenFalse]) => bits.select(whenTrue, whenFalse, mask),
  toFloat: ([x]) => floats.fromInts(x),
  toInt: ([x]) => ints.fromFloats(x),
  bitsOf: ([x]) => cast(x, 'ints'),
  fromBits: ([x]) => cast(x, 'floats'),
  quotient: (operands, fn) => divide(fn, operands, 'quotient'),
  remainder: (operands, fn) => divide(fn, operands, 'remainder'),
};

/** Emits formulas on vectors. What they share is computed once. An input's bits are read as its kind. */
export function renderFormulas(
  fn: FunctionBuilder,
  formulas: Expression[],
  input: (index: number) => Expr,
): Expr[] {
  let rendered = new Map<Expression, Expr>();
  const branch = ([condition, seldom, usual]: Expression[]): Expr => {
    const mask = render(condition);
    const result = fn.variable(render(usual));
    const outside = rendered;
    rendered = new Map(outside);
    fn.when(masks.any(mask), () => result.set(bits.select(render(seldom), result, mask)));
    rendered = outside;
    return result;
  };
  const compute = ({op, kind, args, value = 0, rare}: Expression): Expr => {
    if (rare) return branch(args);
    if (op === 'input') return cast(input(value), kind === 'float' ? 'floats' : 'ints');
    if (op === 'constant') return kind === 'float' ? fn.floats(value) : fn.ints(value | 0);
    if (op === 'builtIn') return render(args[0]);
    if (op === 'shiftLeft' || op === 'shiftRight')
      return fn.let(ints[op](render(args[0]), args[1].value as number));
    const operands = args.map(render);
    const family = (op in bits ? bits : familyOf(operands[0])) as unknown as Record<Primitive, Render>;
    return fn.let(SPECIAL[op]?.(operands, fn) ?? family[op](...operands));
  };
  const render = (expression: Expression): Expr => {
    const known = rendered.get(expression) ?? compute(expression);
    rendered.set(expression, known);
    return known;
  };
  return formulas.map(render);
}
