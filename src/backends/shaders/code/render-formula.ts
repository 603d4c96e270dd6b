import type {Expression, Kind, Primitive} from '../../../formulas/expression.js';
import {bitsOf} from '../dispatch.js';

const TYPE_OF: Record<Kind, string> = {float: 'vec4', int: 'ivec4', mask: 'bvec4'};

/** The primitives and built-ins that are not calls of a function of their own name. `$0` is the first operand. */
const TEMPLATES: Partial<Record<Primitive | 'isNan', string>> = {
  add: '$0 + $1',
  sub: '$0 - $1',
  mul: '$0 * $1',
  div: '$0 / $1',
  neg: '-$0',
  mulAdd: '$0 * $1 + $2',
  round: 'roundEven($0)',
  quotient: 'select($0 / select($1, ivec4(1), equal($1, ivec4(0))), ivec4(0), equal($1, ivec4(0)))',
  remainder: 'fmod($0, $1)',
  less: 'lessThan($0, $1)',
  lessEqual: 'lessThanEqual($0, $1)',
  select: 'select($2, $1, $0)',
  and: '$0 & $1',
  or: '$0 | $1',
  xor: '$0 ^ $1',
  toFloat: 'vec4($0)',
  isNan: 'lessThan(ivec4(0x7f800000), bitsOf($0) & ivec4(0x7fffffff))',
};

/** Metal and Direct3D compile as if there were no NaN and no infinity, so those are found by their bits. */
const FLOAT_TEMPLATES: typeof TEMPLATES = {
  less: 'both(isOrdered($0, $1), lessThan($0, $1))',
  lessEqual: 'both(isOrdered($0, $1), lessThanEqual($0, $1))',
  equal: 'both(isOrdered($0, $1), equal($0, $1))',
  min: 'select($0, $1, both(isOrdered($0, $1), lessThan($1, $0)))',
  max: 'select($0, $1, both(isOrdered($0, $1), lessThan($0, $1)))',
};

/** For `x < Infinity`, `-Infinity < x`, and equality with either. */
const INFINITY_TEMPLATES: typeof TEMPLATES = {
  less: 'both(isOrdered($0, $1), not(equal(bitsOf($0), bitsOf($1))))',
  equal: 'equal(bitsOf($0), bitsOf($1))',
};

const MASK_TEMPLATES: typeof TEMPLATES = {and: 'both($0, $1)', or: 'either($0, $1)'};

/** The built-ins that are used in place of their portable form. */
const BUILT_INS = ['isNan', 'fmod', 'floorDiv'];

const SUPPORT = {
  isOrdered: `bvec4 isOrdered(vec4 a, vec4 b) {
    return lessThanEqual(max(bitsOf(a) & ivec4(0x7fffffff), bitsOf(b) & ivec4(0x7fffffff)), ivec4(0x7f800000));
  }`,
  toInt: `ivec4 toInt(vec4 x) {
    ivec4 whole = ivec4(clamp(x, vec4(-2147483648.0), vec4(2147483520.0)));
    whole = select(whole, ivec4(0x7fffffff), lessThan(vec4(2147483520.0), x));
    return select(whole, ivec4(0), lessThan(ivec4(0x7f800000), bitsOf(x) & ivec4(0x7fffffff)));
  }`,
  // A GPU's quotient may fall just short of a whole number that is exact.
  floorDiv: `vec4 floorDiv(vec4 a, vec4 b) {
    vec4 nearest = roundEven(a / b);
    return select(floor(a / b), nearest, equal(nearest * b, a));
  }`,
  // Long division, in which each subtraction is exact.
  fmod: `float remainderOf(float a, float b) {
    int rest = intOf(a) & 0x7fffffff;
    int divisor = intOf(b) & 0x7fffffff;
    if (rest >= 0x7f800000 || divisor > 0x7f800000 || divisor < 0x800000) {
      return floatOf(rest | 0x7fc00000);
    }
    while (rest >= divisor) {
      rest = intOf(floatOf(rest) - floatOf(divisor + ((rest - divisor) & 0x7f800000)));
    }
    return select(floatOf(rest), -floatOf(rest), a < 0.0);
  }
  vec4 fmod(vec4 a, vec4 b) {
    return vec4(remainderOf(a.x, b.x), remainderOf(a.y, b.y), remainderOf(a.z, b.z), remainderOf(a.w, b.w));
  }`,
};

/** The functions that rendered formulas in a source call. */
export function supportFor(source: string): string {
  return Object.entries(SUPPORT)
    .flatMap(([name, code]) => (source.includes(`${name}(`) ? [`${code}\n`] : []))
    .join('');
}

function literal(value: number, kind: Kind): string {
  if (kind === 'int') return `ivec4(${value | 0})`;
  // Compilers misread literals at the ends of the range, and fold constant bits back into literals.
  return Object.is(value, 0) || Math.abs(Math.log2(Math.abs(value))) < 100
    ? `vec4(${Math.fround(value).toExponential(8)})`
    : `fromBits(ivec4(${bitsOf(value)} | zero))`;
}

/** Statements that return a formula on four lanes. Its inputs, named by `inputs`, and its result are `ivec4` of bits. */
export function renderFormula(formula: Expression, inputs: string[]): string {
  const lines: string[] = [];
  let names = new Map<Expression, string>();
  const declare = (kind: Kind, code: string): string => {
    const name = `v${lines.length}`;
    lines.push(`${TYPE_OF[kind]} ${name} = ${code};`);
    return name;
  };
  const branch = (kind: Kind, [condition, seldom, usual]: Expression[]): string => {
    const mask = render(condition);
    const result = declare(kind, render(usual));
    const outside = names;
    names = new Map(outside);
    lines.push(`if (any(${mask})) {`);
    const value = render(seldom);
    lines.push(`${result} = select(${result}, ${value}, ${mask});\n}`);
    names = outside;
    return result;
  };
  const apply = (name: string, kind: Kind, operands: string[], special: typeof TEMPLATES = {}): string => {
    const template =
      special[name as Primitive] ||
      (kind === 'mask' && MASK_TEMPLATES[name as Primitive]) ||
      TEMPLATES[name as Primitive];
    return declare(
      kind,
      template?.replace(/\$(\d)/g, (_, index) => operands[index]) ?? `${name}(${operands.join(', ')})`,
    );
  };
  const compute = ({op, kind, args, value = 0, name = '', rare}: Expression): string => {
    if (op === 'input') return kind === 'float' ? `fromBits(${inputs[value]})` : inputs[value];
    if (op === 'constant') return literal(value, kind);
    if (op === 'builtIn')
      return BUILT_INS.includes(name) ? apply(name, kind, args.slice(1).map(render)) : render(args[0]);
    if (op === 'shiftLeft' || op === 'shiftRight')
      return apply(op, kind, [render(args[0]), `${args[1].value}`]);
    const isInfinite = args.some((arg) => arg.op === 'constant' && Math.abs(arg.value ?? 0) === Infinity);
    const special =
      args[0].kind === 'float' ? {...FLOAT_TEMPLATES, ...(isInfinite && INFINITY_TEMPLATES)} : {};
    return rare ? branch(kind, args) : apply(op, kind, args.map(render), special);
  };
  const render = (expression: Expression): string => {
    const known = names.get(expression) ?? compute(expression);
    names.set(expression, known);
    return known;
  };
  const result = render(formula);
  return [...lines, `return ${formula.kind === 'float' ? `bitsOf(${result})` : result};`].join('\n');
}
