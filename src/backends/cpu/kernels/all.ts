// Written by scripts/write-lists.mjs.
export * from './filling.js';
export * from './identity.js';
export * from './movement.js';
export * from './random.js';
export * from './sequences.js';
