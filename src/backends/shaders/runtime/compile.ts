import {operandsOf, partsOf} from '../../../compiler/calls.js';
import {release, retain} from '../../../compiler/replay.js';
import {moveData} from '../../../core/backend.js';
import type {BufferBackend} from '../../../core/buffer-backend.js';
import {mapInputs} from '../../../core/contract.js';
import {requireKernel} from '../../../core/dispatch.js';
import type {NamedTensorInfoMap} from '../../../core/kernel-registry.js';
import type {Call, Executable, Program, Value} from '../../../core/program.js';
import type {TensorInfo} from '../../../core/types.js';
import type {Work} from '../../../core/work.js';
import type {Launch} from '../code/link.js';
import type {Dispatch} from '../dispatch.js';
import type {Block, Memory, Operand, Storage} from '../operand.js';
import type {Device} from './device.js';
import {lower} from './lower.js';
import {planStorage} from './plan.js';
import {bytesOf} from './pool.js';

/** Prepares a program's dispatches once, with their shaders, uniforms and memory. */
export function* compileProgram(
  program: Program,
  backend: BufferBackend<Storage, Operand>,
  device: Device,
): Work<Executable> {
  device.driver.check();
  const values = program.calls.flatMap(partsOf).flatMap(operandsOf);
  const constants = [...new Set(values)].flatMap(({constant}) => (constant ? [constant] : []));
  // A constant leaves with its tensor when another backend uses that.
  const claimConstants = (list: TensorInfo[]): void => {
    for (const constant of list) moveData(constant, backend);
  };
  claimConstants(constants);
  const {stages, operandOf} = lower(program, device.driver);
  const blockOf = (value: Value): Block => operandOf(value).block;
  const dispatches = stages.flatMap((stage) => stage.dispatches ?? []);
  const hostCalls = stages.flatMap((stage) => (stage.dispatches ? [] : [stage.call]));

  // Blocks that are tensors of their own in each run, since the caller or a host kernel sees them.
  const hostResults = hostCalls.flatMap(({outputs}) => outputs);
  const exposed = new Set(
    [...program.inputs, ...program.outputs, ...hostResults, ...hostCalls.flatMap(operandsOf)].map(blockOf),
  );
  // What depends on constants alone, such as a padded filter, is computed by the first run only.
  const varying = new Set([...program.inputs, ...hostResults].map(blockOf));
  for (const {inputs, output} of dispatches) {
    if (exposed.has(output) || inputs.some((block) => varying.has(block))) varying.add(output);
  }
  yield;
  const launches = new Map<Dispatch, Launch>(
    (yield* device.preparing(dispatches)).map((launch) => [launch.dispatch, launch]),
  );
  if (yield) {
    for (const block of dispatches.flatMap(({inputs}) => inputs)) {
      yield;
      if ('owner' in block) device.storageOf(block);
    }
    device.driver.endBatch();
    yield (backend as {checkCompileCompletionAsync?(): Promise<unknown>}).checkCompileCompletionAsync?.();
  }
  const isPlanned = (block: Block): boolean => varying.has(block) && !exposed.has(block);
  const memories: Memory[] = planStorage(device, dispatches, isPlanned);
  const held = constants.map(retain);

  const run = (
    given: TensorInfo[],
    made: TensorInfo[],
    onCall?: (call: Call, milliseconds: number) => void,
  ): TensorInfo[] => {
    const buffers = new Map(
      program.inputs.map((value, index) => [blockOf(value), given[index].dataId as Block]),
    );
    const adopt = (block: Block, info: TensorInfo): void => {
      made.push(info);
      buffers.set(block, info.dataId as Block);
    };
    const resolve = (block: Block): Block => {
      if (!exposed.has(block) || 'owner' in block) return block;
      if (!buffers.has(block)) {
        const info = backend.makeTensorInfo([block.size], block.dtype, block.values);
        (info.dataId as Block).fill = block.fill;
        adopt(block, info);
      }
      return buffers.get(block) as Block;
    };
    const infoOf = (value: Value): TensorInfo => ({
      shape: value.shape,
      dtype: value.dtype,
      dataId: resolve(blockOf(value)),
    });
    for (const {call, dispatches: own} of stages) {
      const start = onCall ? performance.now() : 0;
      for (const dispatch of own ?? []) {
        if (varying.has(dispatch.output) || !dispatch.output.storage)
          device.launch(launches.get(dispatch) as Launch, resolve);
      }
      if (!own) {
        const inputs = mapInputs(call.inputs, infoOf) as NamedTensorInfoMap;
        const results = [
          requireKernel(call.kernelName).kernelFunc({inputs, attrs: call.attrs, backend}),
        ].flat();
        results.forEach((result, index) => adopt(blockOf(call.outputs[index]), result));
      }
      onCall?.(call, performance.now() - start);
    }
    return program.outputs.map((value) => retain(infoOf(value)));
  };

  return {
    arenaBytes: memories.reduce((sum, memory) => sum + bytesOf(memory), 0),
    run(given, onCall): TensorInfo[] {
      device.driver.check();
      claimConstants(held);
      const made: TensorInfo[] = [];
      try {
        return run(given, made, onCall);
      } finally {
        made.forEach(release);
        device.driver.endBatch();
      }
    },
    dispose(): void {
      for (const memory of memories.splice(0)) device.pool.give(memory);
      for (const {inputs, output} of dispatches.splice(0)) {
        for (const block of [output, ...inputs])
          if (!('owner' in block) && !isPlanned(block)) device.release(block);
      }
      held.splice(0).forEach(release);
    },
  };
}
