// Written by scripts/write-lists.mjs.
export * from './arithmetic.js';
export * from './creation.js';
export * from './filling.js';
export * from './identity.js';
export * from './movement.js';
export * from './random.js';
export * from './sequences.js';
