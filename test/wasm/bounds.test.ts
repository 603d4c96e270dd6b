// Each kernel runs with its tensors between guards, and each tensor in turn at the very end of memory, where
// reading one element too many traps.
import * as tf from 'tenonjs';
import {beforeAll, expect, it} from 'vitest';
import type {Operand} from '../../src/backends/wasm/launch.js';
import {sharedRuntime} from '../../src/backends/wasm/runtime/runtime.js';
import {caseMakerOf, describeCase, mapCaseInputs, runCase} from '../conformance/compare.js';
import {Draw, type KernelCase, REAL, type TensorData} from '../conformance/draw.js';
import {firstDifference} from '../support/closeness.js';

const ROUNDS = Number(process.env.ROUNDS ?? 8);
const GUARD = 32;
/** A NaN as a float and far out of range as an index, so that using it shows. */
const POISON = 0x7fc12345;
const AREA = 2 ** 22;
let area: number;

beforeAll(async () => {
  await tf.setBackend('wasm');
  // One target must give both the expected values and the guarded ones. Machine code runs this suite by its name.
  if (tf.env().get('TENON_TARGET') === 'auto') tf.env().set('TENON_TARGET', 'wasm');
  const {heap} = sharedRuntime();
  area = heap.allocate(AREA) / 4;
  // This leaves the end of memory far from what the allocator hands out.
  heap.free(heap.allocate(8 * AREA), 8 * AREA);
});

/** Runs a body with tensor number `last` at the end of memory, and describes the first thing that is amiss. */
function faultOf(body, call: KernelCase, expected: TensorData[], last: number) {
  const {ints, floats} = sharedRuntime().heap;
  const placed: {data: TensorData; start: number; end: number}[] = [];
  let next = area;
  const lay = (data: TensorData, isInput: boolean): Operand => {
    const {shape, dtype, values} = data;
    const start = placed.length === last ? ints.length - values.length : next + GUARD;
    next += values.length + 2 * GUARD;
    placed.push({data, start, end: start + values.length});
    ints.fill(POISON, start - GUARD, start + values.length + GUARD);
    if (isInput) (dtype === 'float32' ? floats : ints).set(values as number[], start);
    return {shape, dtype, place: {address: 4 * start, buffer: {}}, offset: 0};
  };
  sharedRuntime().calls.run(
    (tf.backend() as any).settingsFor(0),
    body,
    mapCaseInputs(call, (data) => lay(data, true)),
    call.attrs ?? {},
    expected.map((data) => lay(data, false)),
  );
  if (sharedRuntime().heap.ints !== ints) return 'memory grew';
  for (const [index, {data, start, end}] of placed.entries()) {
    const guards = [...ints.subarray(start - GUARD, start), ...ints.subarray(end, end + GUARD)];
    if (guards.some((word) => word !== POISON)) return `a write outside tensor ${index}`;
    const difference = firstDifference(
      (data.dtype === 'float32' ? floats : ints).subarray(start, end),
      data.values,
      1e-6,
    );
    if (difference) return `in tensor ${index}, ${difference}`;
  }
  return undefined;
}

const generated = tf.getKernelsForBackend('wasm').filter((config) => 'body' in config);

it.each(generated)(
  '$kernelName stays inside its tensors and writes all of its outputs',
  async ({kernelName, body}: any) => {
    for (let seed = 0, checked = 0; checked < ROUNDS; seed++) {
      expect(seed, 'cases with numbers in them').toBeLessThan(20 * ROUNDS);
      const call = caseMakerOf(kernelName)(new Draw(`${kernelName} bounds ${seed}`));
      const expected = await runCase(kernelName, call);
      const tensors = [...Object.values(call.inputs).filter((data) => data !== undefined), ...expected];
      if (
        tensors.some(({dtype}) => !REAL.includes(dtype)) ||
        expected.every(({values}) => values.length === 0)
      )
        continue;
      checked++;
      for (const last of tensors.keys())
        expect(faultOf(body, call, expected, last), describeCase(call)).toBeUndefined();
    }
  },
);
