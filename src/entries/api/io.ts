export * as io from '../../io/namespace.js';
