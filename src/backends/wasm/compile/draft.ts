// A program as eager calls that are planned together. They share the code that serves every shape, so making one is cheap.
import {allOperandsOf, encodedOf, operandsOf} from '../../../compiler/calls.js';
import {planMemory} from '../../../compiler/memory-plan.js';
import {release, retain} from '../../../compiler/replay.js';
import type {EncodedForm} from '../../../core/encoded.js';
import type {Executable, Program, Value} from '../../../core/program.js';
import {sizeOf} from '../../../core/shapes.js';
import type {TensorInfo} from '../../../core/types.js';
import type {WasmBackend} from '../backend.js';
import type {Operand} from '../launch.js';
import {EagerPlan, makeSlot, type Slot} from '../runtime/eager-launcher.js';
import {blockSize} from '../runtime/heap.js';
import type {Block} from '../runtime/residency.js';
import {runOnHost} from './executable.js';
import {configOf, hostKernelOf, launchStage} from './record.js';

/** A draft's launches are seldom worth code of their own: only after this many times the work of an eager call's. */
const PATIENCE = 25;

const formKeys = new WeakMap<EncodedForm, string>();

function formKeyOf(form: EncodedForm): string {
  if (!formKeys.has(form)) formKeys.set(form, JSON.stringify(form));
  return formKeys.get(form) as string;
}

export function draftProgram(backend: WasmBackend, program: Program): Executable {
  const {residency, heap, threads, code} = backend.runtime;
  const {places, free, arenaBytes} = planMemory(program, {
    alignment: blockSize(1),
    canOverwrite: (call) => configOf(call).fusion !== undefined,
  });
  const calls = program.calls.filter((call) => !free.has(call));
  const constants = [...new Set(program.calls.flatMap(allOperandsOf))].filter(({constant}) => constant);
  const held = constants.map(({constant}) => retain(constant as TensorInfo));
  const bases = [...program.inputs, ...constants, ...program.outputs];
  const [arena, slots] = [makeSlot(), new Map(bases.map((value) => [value, makeSlot()]))];
  const ports = [...slots.values()];

  const planFor = (buffers: TensorInfo[]): (() => void)[] => {
    const operandOf = (value: Value): Operand => {
      const {base, offset} = places.get(value) ?? {base: value, offset: 0};
      const {shape, dtype} = value;
      const buffer = base && buffers[bases.indexOf(base)];
      const form = buffer && sizeOf(buffer.shape) === sizeOf(shape) ? encodedOf(buffer)?.form : undefined;
      return {shape, dtype, place: (base && slots.get(base)) ?? arena, offset: offset / 4, form};
    };
    return calls.map((call) => {
      const plan = new EagerPlan(backend.settingsFor(), code, PATIENCE);
      const host = hostKernelOf(call);
      if (!host) launchStage(plan, call, operandOf, places);
      return (): void => {
        if (!host) return plan.run();
        for (const value of operandsOf(call)) plan.bringIn(operandOf(value).place as Slot);
        runOnHost(heap, host, call, operandOf);
      };
    });
  };
  // The layers that share a draft may have their weights in different forms.
  const plans = new Map<string, (() => void)[]>();

  return {
    arenaBytes,
    bytes: 1024 * calls.length,
    run(inputs, onCall): TensorInfo[] {
      const outputs = program.outputs.map(({shape, dtype}) => backend.makeTensorInfo(shape, dtype));
      const buffers = [...inputs, ...held, ...outputs];
      let block: Block | undefined;
      try {
        residency.beginUse();
        let key = '';
        buffers.forEach((info, at) => {
          const buffer = backend.reclaim(info);
          if (buffer.encoded) key += at + formKeyOf(buffer.encoded.form);
          const residence = buffer.encoded ? residency.admit(buffer) : residency.reside(buffer);
          ports[at].residence = residence;
          ports[at].address = residence.address;
        });
        arena.address = (block = residency.allocate(arenaBytes)).address;
        const steps = plans.get(key) ?? planFor(buffers);
        plans.set(key, steps);
        threads.survivingWorkers(() =>
          steps.forEach((step, at) => {
            const start = onCall ? performance.now() : 0;
            step();
            onCall?.(calls[at], performance.now() - start);
          }),
        );
        return outputs;
      } catch (error) {
        outputs.forEach(release);
        throw error;
      } finally {
        if (block) residency.free(block);
        for (const port of ports) port.residence = undefined;
      }
    },
    dispose: () => held.splice(0).forEach(release),
  };
}
