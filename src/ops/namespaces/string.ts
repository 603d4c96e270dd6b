export * from '../string/string.js';
