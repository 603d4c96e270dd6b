// Random functions with more live values than registers, in nested loops and branches, against their wasm twins.
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import type {WasmBackend} from '../../src/backends/wasm/backend.js';
import {loadModule} from '../../src/backends/wasm/runtime/module.js';
import {FunctionBuilder} from '../../src/codegen/function-builder.js';
import {bits, cast, doubles, floats, i32, ints, masks} from '../../src/codegen/instructions.js';
import type {Expr} from '../../src/codegen/ir.js';
import {shuffle} from '../../src/codegen/lanes.js';
import {INT32, type Local} from '../../src/codegen/pointer.js';
import type {Target} from '../../src/codegen/target.js';
import {Draw} from '../conformance/draw.js';
import {MACHINE_TARGETS} from './targets.js';
import {printTwin} from './twins.js';

const ROUNDS = Number(process.env.ROUNDS ?? 40);
const WORDS = 4096;
const EDGES = [0, 1, -1, 7, 2 ** 31 - 1, -(2 ** 31)];

function randomFunction(target: Target, draw: Draw) {
  const fn = new FunctionBuilder(target);
  const memory = fn.args.as(INT32);
  type Kind = 'i32' | 'ints' | 'mask';
  const readable: Record<Kind, Expr[]> = {i32: [fn.start, fn.end], ints: [], mask: []};
  const variables: Local[] = [];
  const place = () => memory.at(i32.and(make('i32', 1), 2047)).at(draw.int(0, 99));
  const count = () =>
    draw.chance() ? draw.int(1, fn.lanes) : fn.let(i32.add(i32.and(make('i32', 1), fn.lanes - 1), 1));
  const make = (kind: Kind, depth: number): Expr => {
    if (depth === 0 || draw.chance(0.2)) return draw.pick(readable[kind]);
    const [s, v, m] = (['i32', 'ints', 'mask'] as const).map((each) => () => make(each, depth - 1));
    const f = () => floats.fromInts(v());
    const operand = () => (draw.chance() ? s() : draw.pick([...EDGES, draw.int(-999, 999)]));
    const ways = {
      i32: [
        () =>
          i32[draw.pick(['add', 'sub', 'mul', 'and', 'or', 'equal', 'less', 'lessUnsigned'])](
            operand(),
            operand(),
          ),
        () =>
          i32[draw.pick(['div', 'rem'])](
            s(),
            draw.pick([draw.int(1, 99), 2 ** 31 - 1, 64, -5, i32.or(i32.and(s(), -254), 1)]),
          ),
        () => i32.select(operand(), operand(), draw.chance() ? s() : i32.isZero(i32.less(s(), s()))),
        () => masks[draw.pick(['any', 'toBits'])](m()),
        () => i32.trailingZeros(s()),
        () => memory.at(i32.and(s(), 2047)).loadInt(),
      ],
      ints: [
        () => ints[draw.pick(['add', 'sub', 'mul', 'min', 'max'])](v(), v()),
        () => bits.xor(ints[draw.pick(['abs', 'neg'])](v()), fn.ints(draw.int(0, 40))),
        () => ints[draw.pick(['shiftLeft', 'shiftRight'])](v(), draw.int(0, 31)),
        () => ints.splat(operand()),
        () => bits.select(v(), v(), m()),
        () => bits[draw.pick(['keep', 'drop', 'fill'])](v(), m()),
        () => shuffle(fn, v(), v(), () => draw.int(0, 2 * fn.lanes - 1)),
        () => ints.fromFloats(floats[draw.pick(['div', 'min', 'max', 'mul'])](cast(v(), 'floats'), f())),
        () =>
          ints.fromFloats(
            floats[draw.pick(['round', 'floor', 'ceil', 'trunc', 'sqrt'])](floats.div(f(), f())),
          ),
        () => ints.fromDoubles(doubles.div(doubles.fromFloats(cast(v(), 'floats')), doubles.fromInts(v()))),
        () => memory.at(i32.and(s(), 2047)).load(draw.int(1, fn.lanes), draw.int(0, 2)),
      ],
      mask: [
        () => ints[draw.pick(['equal', 'less', 'lessEqual'])](v(), v()),
        () => floats[draw.pick(['equal', 'notEqual', 'less', 'lessEqual'])](cast(v(), 'floats'), f()),
        () => bits[draw.pick(['and', 'or', 'xor'])](m(), bits.not(m())),
        () => masks.splat(i32.sub(0, i32.isZero(s()))),
      ],
    };
    return draw.pick(ways[kind])();
  };
  const declare = (value: Expr) => {
    const local = draw.chance() ? variables[variables.push(fn.variable(value)) - 1] : fn.let(value);
    readable[value.type].push(local);
  };
  const block = (depth: number) => () => {
    const lists = [variables, ...Object.values(readable)];
    const lengths = lists.map(({length}) => length);
    for (let left = draw.int(2, 9); left > 0; left--) {
      const variable = draw.pick(variables);
      draw.pick([
        () => declare(make(draw.pick(['i32', 'ints', 'mask']), 2)),
        ...new Array(3).fill(() => variable.set(make(variable.type as Kind, draw.int(0, 3)))),
        () => place().store(make('ints', 1), count(), draw.int(1, 2)),
        () =>
          depth &&
          fn.when(i32.and(make('i32', 1), 1), block(depth - 1), draw.chance() ? block(depth - 1) : undefined),
        () => depth && fn.repeat(draw.chance() ? 3 : i32.and(make('i32', 1), 3), block(depth - 1)),
      ])();
    }
    lists.forEach((list, index) => (list.length = lengths[index]));
  };

  variables.push(fn.variable(1));
  for (let index = draw.int(1, 40); index > 0; index--) declare(memory.at(17 * index).load());
  for (let index = draw.int(1, 20); index > 0; index--) declare(memory.at(index).loadInt());
  for (let index = draw.int(1, 10); index > 0; index--) declare(ints.less(make('ints', 0), make('ints', 0)));
  for (let part = 0; part < 3; part++) block(3)();
  Object.values(readable)
    .flat()
    .forEach((value, index) => {
      const to = memory.at(2400 + 16 * index);
      if (value.type === 'ints') to.store(value);
      else to.storeInt(value.type === 'i32' ? value : masks.toBits(value));
    });
  return fn.finish();
}

it.skipIf(MACHINE_TARGETS.length === 0).each(['avx2', 'avx512'].slice(0, MACHINE_TARGETS.length || 1))(
  'random functions give the bits of their twins on %s',
  async (name) => {
    await tf.setBackend('wasm');
    tf.env().set('TENON_TARGET', name);
    const backend = tf.backend() as WasmBackend;
    const {heap, residency} = backend.runtime;
    const {address} = residency.allocate(4 * WORDS);
    for (let target = backend.settingsFor().target; target; target = target.narrower!)
      for (let seed = 0; seed < ROUNDS; seed++) {
        const draw = new Draw(`${target.name} ${seed}`);
        const code = randomFunction(target, draw);
        const words = Int32Array.from({length: WORDS}, () =>
          draw.chance(0.2) ? draw.pick(EDGES) : draw.int(-(2 ** 31), 2 ** 31 - 1) >> draw.int(0, 28),
        );
        const [actual, expected] = [
          loadModule(residency, target, [target.print(code)]),
          loadModule(residency, backend.settings.target, [printTwin(code, target.lanes)]),
        ].map((module) => {
          heap.ints.set(words, address / 4);
          module.call(0, address, 3, 5, 0);
          module.dispose();
          return heap.ints.slice(address / 4, address / 4 + WORDS);
        });
        expect(
          actual.findIndex((word, at) => word !== expected[at]),
          `${target.name}, seed ${seed}`,
        ).toBe(-1);
        expect(actual).not.toEqual(words);
      }
  },
);
