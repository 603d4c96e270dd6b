import {backend} from './backend-registry.js';
import {state} from './state.js';

export interface MemoryInfo {
  numTensors: number;
  numDataBuffers: number;
  numBytes: number;
  unreliable?: boolean;
  reasons: string[];
}

/** How many tensors are alive, how many buffers they share, and how many bytes they stand for. */
export function memory(): MemoryInfo {
  const {numTensors, numBytes, numStringTensors} = state;
  const info = backend().memory();
  const numDataBuffers = Object.values(state.backends).reduce((sum, each) => sum + each.numDataIds(), 0);
  const result = {...info, numTensors, numDataBuffers, numBytes} as MemoryInfo;
  if (numStringTensors > 0) {
    result.unreliable = true;
    result.reasons = [
      ...(info.reasons ?? []),
      'The bytes of strings that kernels have made are not counted.',
    ];
  }
  return result;
}
