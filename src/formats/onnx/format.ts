import type {Format} from '../../graph/format.js';
import * as standard from './executors/all.js';
import * as microsoft from './microsoft/all.js';
import {dataFilesOf, readOnnx} from './reader.js';

export const onnx: Format = {
  name: 'onnx',
  executors: {'ai.onnx': standard, 'com.microsoft': microsoft},
  dataFiles: dataFilesOf,
  read: readOnnx,
};
