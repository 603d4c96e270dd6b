// `tf.callbacks`
export {earlyStopping} from '../training/early-stopping.js';
