export * from '../util/tensors.js';
