// Written by scripts/write-lists.mjs.
export * from './engine.js';
export * from './io.js';
