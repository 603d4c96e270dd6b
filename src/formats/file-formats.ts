// The formats whose models are binary files. Each function lets handlers open one. A bundle keeps those that it needs.
import {enableFileFormat} from '../graph/files.js';
import {onnxFiles} from './onnx/files.js';
import {tfliteFiles} from './tflite/files.js';

export const onnx = (): void => enableFileFormat(onnxFiles);
export const tflite = (): void => enableFileFormat(tfliteFiles);
