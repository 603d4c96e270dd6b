export * from '../../train/classes.js';
export * as OptimizerConstructors from '../../train/constructors.js';
export * as train from '../../train/constructors.js';
export {Optimizer} from '../../train/optimizer.js';
export {LearningRateSchedule} from '../../train/schedules.js';
export type {OptimizerOptions} from '../../train/slot-optimizer.js';
