export * from '../spectral.js';
