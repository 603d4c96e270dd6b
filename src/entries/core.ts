// `tenonjs/core`: tensors, ops and the engine. It registers nothing.
export * from '../ops/all.js';
export * from './namespaces/all.js';
export * from './api/all.js';
