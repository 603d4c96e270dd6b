// The built-in optimizers, all of which saved models may name.
export {AdadeltaOptimizer} from './adadelta.js';
export {AdagradOptimizer} from './adagrad.js';
export {AdamOptimizer} from './adam.js';
export {AdamaxOptimizer} from './adamax.js';
export {AdamWOptimizer} from './adamw.js';
export {LionOptimizer} from './lion.js';
export {NadamOptimizer} from './nadam.js';
export {MomentumOptimizer} from './momentum.js';
export {RMSPropOptimizer} from './rmsprop.js';
export {SGDOptimizer} from './sgd.js';
