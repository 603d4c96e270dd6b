// `tenonjs/compat/node`: what stands in for `@tensorflow/tfjs-node`.
import './node.js';

export * from './legacy/everything-node.js';
export * as default from './legacy/everything-node.js';
