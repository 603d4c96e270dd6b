export * from '../util/device.js';
