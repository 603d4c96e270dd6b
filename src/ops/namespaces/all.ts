// Written by scripts/write-lists.mjs.
export * as serialization from './serialization.js';
