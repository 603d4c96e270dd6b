// `tf.models`
export {modelFromJSON} from '../saving/load.js';
