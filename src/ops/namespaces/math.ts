export * from '../evaluation/confusion-matrix.js';
