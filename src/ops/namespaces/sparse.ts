export * from '../sparse/sparse.js';
