// `tenonjs/compat`: what stands in for each of TensorFlow.js's packages. It has the names of all of them.
import './index.js';

export * from './legacy/everything.js';
export * as default from './legacy/everything.js';
// attw does not look through `export *`, and would take the default for the only export.
export {tensor} from './core.js';
