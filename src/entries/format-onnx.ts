// Lets graph models be loaded from ONNX files. The reader and the executors are loaded with the first one.
import {onnxFiles} from '../formats/onnx/files.js';
import {enableFileFormat} from '../graph/files.js';

enableFileFormat(onnxFiles);
