import {ownerOf} from '../core/backend.js';
import {mapInputs} from '../core/contract.js';
import type {Call, Executable, Program, Value} from '../core/program.js';
import {scoped} from '../core/scopes.js';
import {runKernel, Tensor} from '../core/tensor.js';
import type {TensorInfo} from '../core/types.js';
import {operandsOf, partsOf} from './calls.js';

/** Takes another reference to a tensor's buffer. */
export function retain({dataId, shape, dtype}: TensorInfo): TensorInfo {
  ownerOf(dataId).incRef(dataId);
  return {dataId, shape, dtype};
}

/** Gives up a reference. */
export function release({dataId}: TensorInfo): void {
  ownerOf(dataId).disposeData(dataId);
}

/** Runs a program's calls one by one, and frees each value after its last use. */
export function replay({inputs, calls, outputs}: Program): Executable {
  const lastUse = new Map<Value, Call>();
  for (const part of calls.flatMap(partsOf)) {
    for (const value of [...part.outputs, ...operandsOf(part)]) lastUse.set(value, part);
  }
  const constants = [...lastUse.keys()].flatMap(({constant}) => (constant ? [retain(constant)] : []));
  for (const value of outputs) lastUse.delete(value);
  return {
    run(given, onCall): TensorInfo[] {
      return scoped(() => {
        const wrap = (info: TensorInfo): Tensor => new Tensor(info.shape, info.dtype, retain(info).dataId);
        const tensors = new Map(inputs.map((value, index) => [value, wrap(given[index])]));
        const tensorFor = (value: Value): Tensor => tensors.get(value) ?? wrap(value.constant as Tensor);
        for (const call of calls) {
          const start = onCall ? performance.now() : 0;
          for (const part of partsOf(call)) {
            const results = [
              runKernel(part.kernelName, mapInputs(part.inputs, tensorFor), part.attrs),
            ].flat();
            part.outputs.forEach((value, index) => tensors.set(value, results[index]));
            for (const value of [...operandsOf(part), ...part.outputs]) {
              if (lastUse.get(value) === part) tensors.get(value)?.dispose();
            }
          }
          onCall?.(call, performance.now() - start);
        }
        return outputs.map((value) => retain(tensorFor(value)));
      });
    },
    dispose(): void {
      constants.splice(0).forEach(release);
    },
  };
}
