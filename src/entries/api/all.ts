// Written by scripts/write-lists.mjs.
export * from './engine.js';
export * from './host.js';
export * from './io.js';
export * from './kernel-names.js';
export * from './kernel-types.js';
export * from './settings.js';
export * from './train.js';
