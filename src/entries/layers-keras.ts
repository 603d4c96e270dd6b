// `tenonjs/layers/keras`: lets loadLayersModel open `.keras` and `.h5` files in a browser. Node.js does not need it.
import {enableKerasFiles} from '../layers/keras/enable.js';

enableKerasFiles();
