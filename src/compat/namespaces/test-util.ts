export * from '../util/testing.js';
