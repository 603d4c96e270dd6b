// A backend that fuses whatever it may, and runs programs in the places that the memory plan gives, checking both.
import * as tf from 'tenonjs';
import {expect} from 'vitest';
import {CpuBackend} from '../../src/backends/cpu/backend.js';
import {contractOf, isPerChannel, operandsOf, partsOf} from '../../src/compiler/calls.js';
import {planMemory} from '../../src/compiler/memory-plan.js';
import {retain} from '../../src/compiler/replay.js';
import {mapInputs} from '../../src/core/contract.js';
import type {Call, Program, Value} from '../../src/core/program.js';
import {sizeOf} from '../../src/core/shapes.js';

const HEADS = ['convolution', 'depthwise', 'transposedConvolution', 'matMul'];
const SCRATCH_BYTES = 40;

function checkEpilogue(call: Call, isStored: (value: Value) => boolean) {
  const {shape} = call.outputs[0];
  for (const member of call.epilogue ?? []) expect(member.outputs[0].shape).toEqual(shape);
  if (!call.epilogue || contractOf(call).elementwise) return;
  for (const part of partsOf(call).slice(0, -1)) expect(isStored(part.outputs[0])).toBe(false);
  for (const value of call.epilogue.flatMap(operandsOf)) {
    if (!isPerChannel(value, shape)) expect(value.shape).toEqual(shape);
  }
}

class CheckingBackend extends CpuBackend {
  override compile(program: Program) {
    const plan = planMemory(program, {
      alignment: 16,
      scratchBytes: (call) => (HEADS.includes(contractOf(call).role) ? SCRATCH_BYTES : 0),
      canOverwrite: (call) => Boolean(contractOf(call).elementwise || call.epilogue),
    });
    expect(plan.arenaBytes).toBeLessThanOrEqual(1.25 * plan.liveBytes);
    for (const value of program.outputs) expect(plan.places.get(value)).toEqual({base: value, offset: 0});
    for (const call of program.calls) checkEpilogue(call, (value) => plan.places.has(value));
    const constants = [...plan.places.keys()].filter(({constant}) => constant);
    const initial = constants.map((value) => [value, Float64Array.from(value.constant.dataSync())] as const);

    const run = (inputs) => {
      const arena = new Float64Array(plan.arenaBytes / 4).fill(NaN);
      const buffers = new Map<Value, Float64Array>(initial);
      program.inputs.forEach((value, at) => buffers.set(value, Float64Array.from(inputs[at].dataSync())));
      for (const value of program.outputs)
        buffers.set(value, new Float64Array(sizeOf(value.shape)).fill(NaN));
      const view = (value: Value) => {
        const {base, offset} = plan.places.get(value);
        return (base ? buffers.get(base) : arena).subarray(offset / 4, offset / 4 + sizeOf(value.shape));
      };
      const load = (value: Value) => tf.tensor([...view(value)], value.shape, value.dtype);
      const overlap = (a: Float64Array, b: Float64Array) =>
        a.buffer === b.buffer &&
        a.byteOffset < b.byteOffset + b.byteLength &&
        b.byteOffset < a.byteOffset + a.byteLength;

      for (const call of program.calls.filter((each) => !plan.free.has(each))) {
        if (plan.scratch.has(call))
          arena.fill(NaN, plan.scratch.get(call) / 4, (plan.scratch.get(call) + SCRATCH_BYTES) / 4);
        const made = new Map<Value, tf.Tensor>();
        const reads: [Value, Call][] = [];
        for (const part of partsOf(call)) {
          const operands = mapInputs(
            part.inputs,
            (value) => made.get(value) ?? (reads.push([value, part]) && load(value)),
          );
          const results = [tf.engine().runKernel(part.kernelName, operands, part.attrs)].flat();
          part.outputs.forEach((value, at) => made.set(value, results[at]));
        }
        for (const [value, tensor] of [...made].filter(([value]) => plan.places.has(value))) {
          for (const [read, part] of reads.filter(([read]) => overlap(view(read), view(value)))) {
            if (['concat', 'stack'].includes(contractOf(part).role)) continue;
            expect(contractOf(part).elementwise).toBe(true);
            expect([view(read).byteOffset, view(read).length]).toEqual([
              view(value).byteOffset,
              view(value).length,
            ]);
          }
          expect([undefined, ...program.outputs]).toContain(plan.places.get(value).base);
          view(value).set(tensor.dataSync());
        }
      }
      return program.outputs.map((value) => retain(load(value)));
    };
    return {run: (inputs) => tf.tidy(() => run(inputs) as never), dispose() {}, arenaBytes: plan.arenaBytes};
  }
}

tf.registerBackend('checking', () => new CheckingBackend(), 0);
for (const config of tf.getKernelsForBackend('cpu')) {
  const fusion = config.contract.elementwise
    ? 'member'
    : HEADS.includes(config.contract.role)
      ? 'head'
      : undefined;
  tf.registerKernel({...config, backendName: 'checking', fusion});
}
