// Lets graph models be loaded from .tflite files. The reader and the executors are loaded with the first one.
import {tfliteFiles} from '../formats/tflite/files.js';
import {enableFileFormat} from '../graph/files.js';

enableFileFormat(tfliteFiles);
