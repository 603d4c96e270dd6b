// The type rules of the IR. wasm has one type for all vectors, so it would run a mask as floats; AVX-512 could not.
import {type Dim, type Expr, type FunctionCode, PARAMETERS, type Statement} from '../../src/codegen/ir.js';

/** Operands and then the result. `N` is floats or ints and `V` may be a mask too, the same one throughout. */
const RULES = {
  'i32: isZero trailingZeros': 'i32 i32',
  'i32: equal less lessUnsigned add sub mul div rem and or': 'i32 i32 i32',
  'i32: select': 'i32 i32 i32 i32',
  'floats: ceil floor trunc round abs neg sqrt': 'floats floats',
  'floats: add sub mul div min max': 'floats floats floats',
  'floats: mulAdd': 'floats floats floats floats',
  'floats: equal notEqual less lessEqual': 'floats floats mask',
  'floats: lookUp': 'floats ints floats',
  'floats: fromInts': 'ints floats',
  'floats: fromDoubles': 'doubles floats',
  'ints: constant': 'ints',
  'ints: abs neg': 'ints ints',
  'ints: add sub mul min max dotPairs': 'ints ints ints',
  'ints: dotBytes': 'ints ints ints ints',
  'ints: equal less lessEqual': 'ints ints mask',
  'ints: splat': 'i32 ints',
  'ints: shiftLeft shiftRight': 'ints i32 ints',
  'ints: fromFloats': 'floats ints',
  'ints: fromDoubles': 'doubles ints',
  'doubles: trunc': 'doubles doubles',
  'doubles: add sub mul div': 'doubles doubles doubles',
  'doubles: fromFloats': 'floats doubles',
  'doubles: fromInts': 'ints doubles',
  'masks: any toBits': 'mask i32',
  'masks: splat': 'i32 mask',
  'bits: not': 'V V',
  'bits: and or xor': 'V V V',
  'bits: select': 'N N mask N',
  'bits: keep drop fill': 'N mask N',
  'bits: shuffle': 'N N N',
  'bits: cast': 'floats ints|ints floats',
  'memory: loadInt': 'i32 i32',
  'memory: storeInt': 'i32 i32 none',
  'memory: load loadSplat loadOne loadPair': 'i32 N',
  'memory: loadHalves': 'i32 floats',
  'memory: loadFirst': 'i32 i32 N',
  'memory: loadLane': 'i32 N N',
  'memory: store storeLane storePair': 'i32 N none',
  'memory: storeFirst': 'i32 N i32 none',
  'memory: prefetch': 'i32 none',
  'memory: copy': 'i32 i32 i32 none',
  'control: leave': 'none',
};

const ALLOWED = new Set(
  Object.entries(RULES).flatMap(([names, rule]) => {
    const [family, ...ops] = names.split(/:? /);
    const types = rule.includes('V') ? ['floats', 'ints', 'mask'] : ['floats', 'ints'];
    const signatures = rule.split('|').flatMap((one) => types.map((type) => one.replace(/[NV]/g, type)));
    return ops.flatMap((op) => signatures.map((signature) => `${family}.${op} ${signature}`));
  }),
);

/** Throws unless every instruction has operands of the types that it takes, and names only lanes that exist. */
export function checkTypes({locals, body}: FunctionCode, lanes: number) {
  const expect = (dim: Dim, type: string, what: string) => {
    const actual = typeOf(dim);
    if (actual !== type) throw new Error(`${what} takes ${type}, not ${actual}.`);
  };
  const typeOf = (dim: Dim): string => {
    if (typeof dim === 'number') {
      if (!Number.isInteger(dim)) throw new Error(`${dim} is no i32.`);
      return 'i32';
    }
    const {family, op, type, a, b, c, immediate} = dim;
    const local = immediate < PARAMETERS ? 'i32' : locals[immediate - PARAMETERS];
    if (op === 'get') {
      if (type !== local) throw new Error(`A local of ${local} is read as ${type}.`);
    } else if (op === 'set') expect(a!, local, 'A local');
    else {
      const operands = [a, b, c].filter((operand) => operand !== undefined).map(typeOf);
      const signature = `${family}.${op} ${[...operands, type].join(' ')}`;
      if (!ALLOWED.has(signature)) throw new Error(`There is no instruction ${signature}.`);
    }
    const limit = op === 'shuffle' ? 2 * lanes : lanes;
    if (dim.lanes && family !== 'memory' && dim.lanes.length !== lanes)
      throw new Error(`A ${op} has ${dim.lanes.length} lanes of ${lanes}.`);
    if (op !== 'constant' && dim.lanes?.some((lane) => !(lane >= 0 && lane < limit)))
      throw new Error(`A ${op} names the lanes ${dim.lanes}.`);
    return type;
  };
  const check = (statement: Statement) => {
    if (!('body' in statement)) return expect(statement as Expr, 'none', 'A block');
    expect(statement.condition, 'i32', 'A condition');
    [...statement.body, ...statement.otherwise].forEach(check);
  };
  body.forEach(check);
}
