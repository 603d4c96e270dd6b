export * from '../../train/classes.js';
export * as OptimizerConstructors from '../../train/constructors.js';
export * as train from '../../train/constructors.js';
export {Optimizer} from '../../train/optimizer.js';
