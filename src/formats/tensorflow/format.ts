import type {Format} from '../../graph/format.js';
import * as executors from './executors/all.js';
import {readGraphDef} from './reader.js';

export const tensorflow: Format = {name: 'graph-model', executors: {'': executors}, read: readGraphDef};
