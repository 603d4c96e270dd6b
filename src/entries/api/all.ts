// Written by scripts/write-lists.mjs.
export * from './engine.js';
export * from './io.js';
export * from './options.js';
export * from './settings.js';
export * from './train.js';
