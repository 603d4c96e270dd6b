// Written by scripts/write-lists.mjs.
export * from './activation.js';
export * from './arithmetic.js';
export * from './complex.js';
export * from './filling.js';
export * from './identity.js';
export * from './logic.js';
export * from './math.js';
