// `tenonjs/layers/parts`: the names of `tenonjs/layers` and each class by itself. It registers and enables nothing.
export * from '../layers/api.js';
export * from '../layers/all.js';
export {enableCompiler} from '../layers/engine/enable-compiler.js';
export {enableTraining} from '../layers/training/enable.js';
