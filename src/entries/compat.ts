// `tenonjs/compat`: what stands in for each of TensorFlow.js's packages. It has the names of all of them.
import './index.js';

export * from './legacy/everything.js';
export * as default from './legacy/everything.js';
