// `tf.callbacks`
export {earlyStopping} from '../training/early-stopping.js';
export {modelCheckpoint} from '../training/checkpoint.js';
export {reduceLROnPlateau} from '../training/plateau.js';
