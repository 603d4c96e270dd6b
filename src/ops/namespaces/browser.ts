export * from '../browser/pixels.js';
