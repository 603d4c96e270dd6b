// `tenonjs`: everything, with all backends but the native one registered.
import './backend-cpu.js';
import './backend-wasm.js';
import './backend-webgl.js';
import './backend-webgpu.js';
import './chain.js';
import './defaults.js';
import './gradients.js';

export * from './backend-wasm.js';
export * from './compiler.js';
export * from './core.js';
export * as data from './data.js';
export * from './graph.js';
export * from './layers.js';
export {forceHalfFloat, webgl} from './legacy/calls.js';
