// `tenonjs/compat/node`: what stands in for `@tensorflow/tfjs-node`.
import './node.js';

export * from './legacy/everything-node.js';
export * as default from './legacy/everything-node.js';
// attw does not look through `export *`, and would take the default for the only export.
export {tensor} from './core.js';
