// Targets with 8 and 16 lanes that run on any engine: each vector is printed as a group of 128-bit ones.
import {lesser} from '../../src/codegen/dims.js';
import {bits, doubles, floats, i32, ints} from '../../src/codegen/instructions.js';
import {
  type Dim,
  type Expr,
  type FunctionCode,
  get,
  node,
  PARAMETERS,
  set,
  type Statement,
  type Type,
} from '../../src/codegen/ir.js';
import type {Target} from '../../src/codegen/target.js';
import {wasmTarget} from '../../src/codegen/wasm/target.js';
import {checkTypes} from './check-types.js';

/** Fills the lanes that the IR leaves unspecified. It is a NaN, and far out of range as an index. */
const POISON = 0x7fc12345;
const FOUR = [0, 1, 2, 3];

const constant = (lanes: number[]) =>
  node('ints', 'constant', 'ints', undefined, undefined, undefined, 0, lanes);
const shuffle = (a: Expr, b: Expr, lanes: number[]) =>
  node('bits', 'shuffle', a.type, a, b, undefined, 0, lanes);
const assign = ({immediate}: Expr, value: Dim) => set(immediate, value);

/**
 * The same function with four lanes. A vector becomes a list of its groups, and an i32 a list of one. With `isTwin`
 * it gives machine code's bits: unspecified lanes are zero, and a multiply-add rounds once.
 */
export function narrowed(wide: FunctionCode, lanes: number, isTwin = false): FunctionCode {
  const groups = [...Array(lanes / 4).keys()];
  const locals: Type[] = [];
  let block: Statement[] = [];
  const declare = (type: Type) => get(PARAMETERS + locals.push(type) - 1, type);
  const homes = [
    ...Array.from({length: PARAMETERS}, (_, local) => [get(local, 'i32')]),
    ...wide.locals.map((type) => (type === 'i32' ? [declare(type)] : groups.map(() => declare(type)))),
  ];

  // Temporaries last for one statement.
  const spare = {i32: [] as Expr[], ints: [] as Expr[]};
  let used = 0;
  const hold = (value: Dim): Expr => {
    const type = typeof value === 'number' || value.type === 'i32' ? 'i32' : 'ints';
    const local = (spare[type][used++] ??= declare(type));
    block.push(assign(local, value));
    return local;
  };
  const poison = () => constant(FOUR.map(() => (isTwin ? 0 : POISON)));

  /** A vector of any lanes of held groups. */
  const pick = (held: Expr[], sourceOf: (lane: number) => number): Expr[] =>
    groups.map((group) => {
      const sources = FOUR.map((lane) => sourceOf(4 * group + lane));
      const from = (vector: Expr, at: number) =>
        shuffle(
          vector,
          held[at],
          FOUR.map((lane) => (sources[lane] >> 2 === at ? 4 + (sources[lane] & 3) : lane)),
        );
      return [...new Set(sources.filter((lane) => lane >= 0).map((lane) => lane >> 2))].reduce(
        from,
        poison(),
      );
    });

  /** Runs `visit` for each of the first `count` lanes, with its number and its address. */
  const forFirst = (count: Dim, address: Dim, visit: (lane: Expr, address: Expr) => Statement[]) => {
    const [lane, end, start] = [hold(0), hold(lesser(count, lanes)), hold(address)];
    const body = [...visit(lane, i32.add(start, i32.mul(lane, 4))), assign(lane, i32.add(lane, 1))];
    const condition = i32.less(lane, end);
    block.push({
      op: 'when',
      condition,
      body: [{op: 'doWhile', condition, body, otherwise: []}],
      otherwise: [],
    });
  };

  function lowerAccess(expr: Expr, [address]: Dim[], b: Expr[], c: Expr[]): Expr[] {
    const {op, type, immediate} = expr;
    const access = (name: string, at: Dim, offset: number, value?: Expr, lane?: number) =>
      node(
        'memory',
        name,
        type,
        at,
        value,
        undefined,
        immediate + offset,
        lane === undefined ? lane : [lane],
      );
    const lane = expr.lanes?.[0] as number;
    switch (op) {
      case 'load':
        return groups.map((group) => access(op, address, 16 * group));
      case 'store':
        return b.map(hold).map((value, group) => access(op, address, 16 * group, value));
      case 'loadSplat':
        return new Array(groups.length).fill(hold(access(op, address, 0)));
      case 'loadOne':
      case 'loadPair':
        return pick([access(op, address, 0)], (at) => (at < (op === 'loadOne' ? 1 : 2) ? at : -1));
      case 'loadLane':
        return b.with(lane >> 2, access(op, address, 0, b[lane >> 2], lane & 3));
      case 'storeLane':
      case 'storePair':
        return [access(op, address, 0, b[lane >> 2], lane & 3)];
      case 'loadFirst': {
        const held = groups.map(() => hold(poison()));
        forFirst(b[0], address, (number, at) =>
          held.map((vector, group) => {
            const isHere = ints.equal(ints.splat(number), constant(FOUR.map((each) => 4 * group + each)));
            return assign(vector, bits.select(access('loadSplat', at, 0), vector, isHere));
          }),
        );
        return held;
      }
      case 'storeFirst': {
        const held = b.map(hold);
        forFirst(c[0], address, (_, at) => [
          access('storeLane', at, 0, held[0], 0),
          ...held.map((vector, group) =>
            assign(vector, shuffle(vector, held[group + 1] ?? vector, [1, 2, 3, 4])),
          ),
        ]);
        return [];
      }
      case 'loadHalves':
        return groups.map((group) => {
          const words = hold(access('loadPair', address, 8 * group));
          const doubled = hold(shuffle(words, words, [0, 0, 1, 1]));
          const top = hold(shuffle(ints.shiftLeft(doubled, 16), doubled, [0, 5, 2, 7]));
          // The exponent is moved into place by a product, which also serves the subnormals. None here is infinite.
          const moved = bits.and(ints.shiftRight(top, 3), constant(FOUR.map(() => 0x8fffe000 | 0)));
          return floats.mul(moved, constant(FOUR.map(() => (127 + 112) << 23)));
        });
      case 'prefetch':
        return [];
      default:
        return [{...expr, a: address, b: b[0], c: c[0]}];
    }
  }

  /** A double holds the product of two floats exactly. */
  function fusedMultiplyAdd(operands: Expr[]): Expr {
    const held = operands.map(hold);
    const [low, high] = [0, 2].map((first) => {
      const [a, b, c] = held.map((each) => doubles.fromFloats(shuffle(each, each, [first, first + 1, 0, 0])));
      return floats.fromDoubles(doubles.add(doubles.mul(a, b), c));
    });
    return shuffle(low, high, [0, 1, 4, 5]);
  }

  function dotBytes(unsigned: Expr, signed: Expr, sum: Expr): Expr {
    const byteOf = (word: Expr, at: number) => ints.shiftRight(ints.shiftLeft(word, 8 * at), 24);
    const product = (at: number) =>
      ints.mul(bits.and(byteOf(unsigned, at), constant(FOUR.map(() => 255))), byteOf(signed, at));
    return FOUR.reduce((total, at) => ints.add(total, product(at)), sum);
  }

  function lookUp(table: Expr[], indices: Expr[]): Expr[] {
    return indices.map((group) => {
      const index = hold(bits.and(group, constant(FOUR.map(() => lanes - 1))));
      return [...Array(lanes).keys()].reduce((found, lane) => {
        const entry = shuffle(
          table[lane >> 2],
          table[lane >> 2],
          FOUR.map(() => lane & 3),
        );
        return bits.select(entry, found, ints.equal(index, constant(FOUR.map(() => lane))));
      }, poison());
    });
  }

  function lower(expr: Dim | undefined): Expr[] {
    if (typeof expr !== 'object') return [expr as never];
    const {family, op, type} = expr;
    if (op === 'get') return homes[expr.immediate];
    const [a, b, c] = [expr.a, expr.b, expr.c].map(lower);
    const each = (vectors: Expr[]) => vectors.map((vector) => ({...expr, a: vector}));
    if (op === 'set') return homes[expr.immediate].map((home, group) => assign(home, a[group]));
    if (family === 'memory') return lowerAccess(expr, a, b, c);
    if (op === 'mulAdd' && isTwin)
      return groups.map((group) => fusedMultiplyAdd([a[group], b[group], c[group]]));
    if (op === 'dotBytes') return groups.map((group) => dotBytes(hold(a[group]), hold(b[group]), c[group]));
    if (op === 'lookUp') return lookUp(a.map(hold), b);
    if (op === 'constant')
      return groups.map((group) => constant(expr.lanes!.slice(4 * group, 4 * group + 4)));
    if (op === 'shuffle') return pick([...a, ...b].map(hold), (lane) => expr.lanes![lane]);
    if (op === 'any') return [hold(each(a).reduce((some, other) => i32.or(some, other)))];
    if (op === 'toBits') return [hold(each(a).reduceRight((high, low) => i32.add(i32.mul(high, 16), low)))];
    if (op === 'fromDoubles')
      return pick(each(a).map(hold), (lane) => (lane < lanes / 2 ? 4 * (lane >> 1) + (lane & 1) : -1));
    if (family === 'doubles' && op.startsWith('from'))
      return each(pick(a.map(hold), (lane) => (lane & 2 ? -1 : 2 * (lane >> 2) + (lane & 1))));
    return (type === 'i32' || type === 'none' ? [0] : groups).map((group) => ({
      ...expr,
      a: a[group] ?? a[0],
      b: b[group] ?? b[0],
      c: c[group] ?? c[0],
    }));
  }

  function lowerBlock(statements: Statement[], after?: () => void): Statement[] {
    const outer = block;
    const inner = (block = []);
    for (const statement of statements) {
      used = 0;
      if (!('body' in statement)) {
        const effects = lower(statement);
        block.push(...effects);
        continue;
      }
      let condition!: Dim;
      const test = () => ([condition] = lower(statement.condition));
      if (statement.op === 'when') test();
      const body = lowerBlock(statement.body, statement.op === 'doWhile' ? test : undefined);
      block.push({op: statement.op, condition, body, otherwise: lowerBlock(statement.otherwise)});
    }
    after?.();
    block = outer;
    return inner;
  }

  return {body: lowerBlock(wide.body), locals};
}

function wideTarget(shape: Pick<Target, 'lanes' | 'registers' | 'tile' | 'hasMaskedMoves'>): Target {
  const wasm = wasmTarget();
  return {
    ...wasm,
    ...shape,
    name: `${shape.lanes} lanes`,
    print(code) {
      checkTypes(code, shape.lanes);
      return wasm.print(narrowed(code, shape.lanes));
    },
  };
}

/** One is shaped like AVX2. The other has AVX-512's masked moves, and a tile whose sides are odd. */
export const WIDE_TARGETS = [
  wideTarget({lanes: 8, registers: 16, tile: {rows: 6, vectors: 2}}),
  wideTarget({lanes: 16, registers: 32, tile: {rows: 5, vectors: 3}, hasMaskedMoves: true}),
];
