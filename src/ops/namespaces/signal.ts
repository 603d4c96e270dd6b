export * from '../signal/signal.js';
