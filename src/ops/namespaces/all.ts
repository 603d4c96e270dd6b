// Written by scripts/write-lists.mjs.
export * as browser from './browser.js';
export * as device_util from './device-util.js';
export * as fused from './fused.js';
export * as image from './image.js';
export * as linalg from './linalg.js';
export * as losses from './losses.js';
export * as math from './math.js';
export * as serialization from './serialization.js';
export * as signal from './signal.js';
export * as sparse from './sparse.js';
export * as spectral from './spectral.js';
export * as string from './string.js';
export * as test_util from './test-util.js';
export * as util from './util.js';
