// Written by scripts/write-lists.mjs.
export * from './filling.js';
export * from './identity.js';
