// Lets graph models be loaded from what `tensorflowjs_converter` writes.
import {tensorflow} from '../formats/tensorflow/format.js';
import {registerFormat} from '../graph/format.js';

registerFormat(tensorflow);
