import type {Expression, Primitive} from '../formulas/expression.js';
import type {FunctionBuilder} from './function-builder.js';
import {type Expr, f32x4, f64x2, i32x4, multiplyAdd, v128} from './instructions.js';

type Render = (...operands: Expr[]) => Expr;

/** Applies a function of doubles to the low and the high lanes, and joins what it gives. */
function inDoubles(widen: Render, narrow: Render, operands: Expr[], compute: Render): Expr {
  const half = (pick: Render): Expr => narrow(compute(...operands.map((operand) => widen(pick(operand)))));
  return v128.shuffle(
    half((low) => low),
    half((high) => v128.shuffle(high, high, [2, 3, 2, 3])),
    [0, 1, 4, 5],
  );
}

/** The primitives that are not instructions of the same name on their operands' type. */
const SPECIAL: Partial<Record<Primitive, Render>> = {
  mulAdd: multiplyAdd,
  select: (mask, whenTrue, whenFalse) => v128.select(whenTrue, whenFalse, mask),
  toFloat: f32x4.fromInts,
  toInt: i32x4.fromFloats,
  bitsOf: (x) => x,
  fromBits: (x) => x,
  // Doubles hold every int32, and their quotient never rounds up to the next integer.
  quotient: (a, b) =>
    v128.andNot(
      inDoubles(f64x2.fromInts, i32x4.fromDoubles, [a, b], f64x2.div),
      i32x4.equal(b, i32x4.splat(0)),
    ),
  remainder: (a, b) =>
    inDoubles(f64x2.fromFloats, f32x4.fromDoubles, [a, b], (x, y) =>
      f64x2.sub(x, f64x2.mul(f64x2.trunc(f64x2.div(x, y)), y)),
    ),
};

/** Emits formulas on four lanes. What they share is computed once. */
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
    fn.when(v128.anyTrue(mask), () => result.set(v128.select(render(seldom), result, mask)));
    rendered = outside;
    return result;
  };
  const compute = ({op, kind, args, value = 0, rare}: Expression): Expr => {
    if (rare) return branch(args);
    if (op === 'input') return input(value);
    if (op === 'constant') return kind === 'float' ? fn.floats(value) : fn.ints(value | 0);
    if (op === 'builtIn') return render(args[0]);
    if (op === 'shiftLeft' || op === 'shiftRight')
      return fn.let(i32x4[op](render(args[0]), args[1].value as number));
    const tables: object[] = [SPECIAL, args[0].kind === 'float' ? f32x4 : i32x4, v128];
    const table = tables.find((instructions) => op in instructions) as Record<Primitive, Render>;
    return fn.let(table[op](...args.map(render)));
  };
  const render = (expression: Expression): Expr => {
    const known = rendered.get(expression) ?? compute(expression);
    rendered.set(expression, known);
    return known;
  };
  return formulas.map(render);
}
