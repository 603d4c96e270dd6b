import type {Format} from '../../graph/format.js';
import * as executors from './executors/all.js';
import {DOMAIN} from './operators.js';
import {readTflite} from './reader.js';

export const tflite: Format = {name: 'tflite', executors: {[DOMAIN]: executors}, read: readTflite};
