// Written by scripts/write-lists.mjs.
export * as device_util from './device-util.js';
export * as serialization from './serialization.js';
export * as test_util from './test-util.js';
export * as util from './util.js';
