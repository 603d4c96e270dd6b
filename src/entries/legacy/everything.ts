export {getThreadsCount, setThreadsCount} from '../backend-wasm.js';
export * from '../data.js';
export * from '../index.js';
export * from './backends.js';
export {setBackend} from './backend-choice.js';
export * from './calls.js';
export type * from './deep-types.js';
export * from './tflite.js';
