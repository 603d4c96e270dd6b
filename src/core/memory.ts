import {backend} from './backend-registry.js';
import {state} from './state.js';

export interface MemoryInfo {
  numTensors: number;
  numDataBuffers: number;
  numBytes: number;
  /** Weights in the layouts that kernels read, beside `numBytes`. Eager calls and all programs share them. */
  numPackedBytes: number;
  /** About what compiled programs take of their own. */
  numProgramBytes: number;
  unreliable?: boolean;
  reasons: string[];
}

/** How many tensors are alive, how many buffers they share, and how many bytes they stand for. */
export function memory(): MemoryInfo {
  const numProgramBytes = state.programs?.sweep() ?? 0;
  const {numTensors, numBytes, numPackedBytes, numStringTensors} = state;
  const info = backend().memory();
  const numDataBuffers = Object.values(state.backends).reduce((sum, each) => sum + each.numDataIds(), 0);
  const result = {
    ...info,
    numTensors,
    numDataBuffers,
    numBytes,
    numPackedBytes,
    numProgramBytes,
  } as MemoryInfo;
  if (numStringTensors > 0) {
    result.unreliable = true;
    result.reasons = [
      ...(info.reasons ?? []),
      'The bytes of strings that kernels have made are not counted.',
    ];
  }
  return result;
}
