import {expect, it} from 'vitest';
import {FunctionBuilder} from '../../src/codegen/function-builder.js';
import {bits, floats, ints} from '../../src/codegen/instructions.js';
import {shuffle} from '../../src/codegen/lanes.js';
import {INT32, Pointer} from '../../src/codegen/pointer.js';
import {encodeModule} from '../../src/codegen/wasm/encoder.js';
import {wasmTarget} from '../../src/codegen/wasm/target.js';
import {WIDE_TARGETS} from './wide-targets.js';

/** Runs a function once, and gives the first words of its memory. */
function run(emit: (fn: FunctionBuilder) => void, target = wasmTarget()) {
  const fn = new FunctionBuilder(target);
  emit(fn);
  const memory = new WebAssembly.Memory({initial: 1});
  const module = new WebAssembly.Module(encodeModule([target.print(fn.finish())], false));
  (new WebAssembly.Instance(module, {env: {memory}}).exports[0] as any)(0, 0, 1, 0);
  return [...new Int32Array(memory.buffer, 0, 3)];
}

it('computes an expression again at each use, and what went through let once', () => {
  const words = run((fn) => {
    const read = fn.args.loadInt();
    const held = fn.let(read);
    fn.args.storeInt(-70_000);
    fn.args.at(1).storeInt(read);
    fn.args.at(2).storeInt(held);
  });
  expect(words).toEqual([-70_000, -70_000, 0]);
});

it("counts a pointer's steps in elements of its encoding", () => {
  const words = run((fn) => {
    const halves = new Pointer(fn, 1000, {bytes: 2, type: 'floats'});
    const cursor = fn.cursor(halves.at(3));
    cursor.advance(5);
    [halves.at(fn.end), cursor, cursor.as(INT32).at(1)].forEach(({address}, index) =>
      fn.args.at(index).storeInt(address),
    );
  });
  expect(words).toEqual([1002, 1016, 1020]);
});

const maskOf = (fn: FunctionBuilder) => floats.less(fn.floats(0), fn.floats(1));

it.each<[string, (fn: FunctionBuilder) => unknown]>([
  ['bits.and floats mask', (fn) => fn.let(bits.and(fn.floats(1), maskOf(fn)))],
  ['bits.select floats floats ints', (fn) => fn.let(bits.select(fn.floats(1), fn.floats(2), fn.ints(-1)))],
  ['ints.add floats ints', (fn) => fn.let(ints.add(fn.args.load(), fn.ints(1)))],
  ['memory.store i32 mask', (fn) => fn.args.store(maskOf(fn))],
  ['takes floats, not mask', (fn) => fn.variable(fn.floats(0)).set(maskOf(fn))],
  ['names the lanes', (fn) => fn.let(shuffle(fn, fn.ints(0), fn.ints(1), (lane) => 3 * lane))],
])('the wide targets refuse what wasm would run: %s', (message, emit) => {
  for (const target of WIDE_TARGETS) expect(() => run(emit, target)).toThrow(message);
});
