import type {Format} from '../../graph/format.js';
import * as standard from './executors/all.js';
import {dataFilesOf, readOnnx} from './reader.js';

export const onnx: Format = {
  name: 'onnx',
  executors: {'ai.onnx': standard},
  dataFiles: dataFilesOf,
  read: readOnnx,
};
