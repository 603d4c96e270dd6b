// Formulas in a shader. Metal and Direct3D compile as if there were no NaN and no infinity, so their bits are tested.
import {
  add,
  and,
  bitAnd,
  bitsOf,
  convert,
  div,
  equal,
  type Expression,
  floor,
  fromBits,
  less,
  lessEqual,
  max,
  min,
  mul,
  neg,
  round,
  select,
  sub,
} from '../../../formulas/expression.js';
import type {ShaderBuilder} from './builder.js';
import {all, anyLane, isWithin, over} from './nodes.js';

const INFINITY_BITS = 0x7f800000;

function magnitudeOf(x: Expression): Expression {
  return bitAnd(bitsOf(x), 0x7fffffff);
}

export function isNanByBits(x: Expression): Expression {
  return less(INFINITY_BITS, magnitudeOf(x));
}

/** Ints that are in the order of the floats. */
export function rankOf(x: Expression): Expression {
  return select(less(bitsOf(x), 0), neg(magnitudeOf(x)), magnitudeOf(x));
}

function compare(test: typeof less, a: Expression, b: Expression): Expression {
  if (a.kind !== 'float') return test(a, b);
  const isInfinite = [a, b].some(({op, value = 0}) => op === 'constant' && Math.abs(value) === Infinity);
  const areNumbers = [a, b].flatMap((x) =>
    x.op === 'constant' ? [] : lessEqual(magnitudeOf(x), INFINITY_BITS),
  );
  return all([isInfinite ? test(rankOf(a), rankOf(b)) : test(a, b), ...areNumbers]);
}

/** Long division, in which each subtraction is exact. */
function fmod([a, b]: Expression[], fn: ShaderBuilder): Expression {
  const [rest, divisor] = [fn.variable(magnitudeOf(a), 4), fn.let(magnitudeOf(b))];
  const isDefined = fn.let(and(less(rest, INFINITY_BITS), isWithin(divisor, 0x800000, INFINITY_BITS + 1)));
  const isLeft = and(isDefined, lessEqual(divisor, rest));
  const multiple = add(divisor, bitAnd(sub(rest, divisor), INFINITY_BITS));
  fn.while(anyLane(isLeft), () =>
    rest.set(select(isLeft, bitsOf(sub(fromBits(rest), fromBits(multiple))), rest)),
  );
  return select(isDefined, select(less(a, 0), neg(fromBits(rest)), fromBits(rest)), NaN);
}

/** The primitives that mean more than the languages' own, and the built-ins that replace their portable form. */
const EXACT: Record<string, (args: Expression[], fn: ShaderBuilder) => Expression> = {
  less: ([a, b]) => compare(less, a, b),
  lessEqual: ([a, b]) => compare(lessEqual, a, b),
  equal: ([a, b]) => compare(equal, a, b),
  min: ([a, b]) => select(compare(less, b, a), b, a),
  max: ([a, b]) => select(compare(less, a, b), b, a),
  quotient: ([a, b]) => select(equal(b, 0), 0, over(a, select(equal(b, 0), 1, b))),
  toInt([x]) {
    const whole = convert(min(max(x, -(2 ** 31)), 2 ** 31 - 128), 'int');
    return select(isNanByBits(x), 0, select(lessEqual(2 ** 31, x), 0x7fffffff, whole));
  },
  isNan: ([x]) => isNanByBits(x),
  // A GPU's quotient may fall just short of a whole number that is exact.
  floorDiv([a, b], fn) {
    const nearest = fn.let(round(div(a, b)));
    return select(compare(equal, mul(nearest, b), a), nearest, floor(div(a, b)));
  },
  fmod,
};

/** Computes a formula here, and what it shares once. Its leaves are the shader's own nodes, or numbers of `inputs`. */
export function evaluate(fn: ShaderBuilder, formula: Expression, inputs: Expression[] = []): Expression {
  let computed = new Map<Expression, Expression>();
  const branch = ([condition, seldom, usual]: Expression[]): Expression => {
    const mask = valueOf(condition);
    const result = fn.variable(valueOf(usual), 4);
    const outside = computed;
    computed = new Map(outside);
    fn.when(anyLane(mask), () => result.set(select(mask, valueOf(seldom), result)));
    computed = outside;
    return result;
  };
  const compute = (node: Expression): Expression => {
    const {op, args, name = op, value = 0} = node;
    if (op === 'input') return node.name ? node : inputs[value];
    if (node.rare) return branch(args);
    if (op === 'builtIn') return EXACT[name]?.(args.slice(1).map(valueOf), fn) ?? valueOf(args[0]);
    return EXACT[op]?.(args.map(valueOf), fn) ?? {...node, args: args.map(valueOf)};
  };
  const valueOf = (node: Expression): Expression => {
    const known = computed.get(node) ?? fn.let(compute(node));
    computed.set(node, known);
    return known;
  };
  return valueOf(formula);
}
