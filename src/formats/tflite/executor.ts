// The graph's executors, with the types of .tflite's options. An optional input that is left out is `undefined`.
import * as neutral from '../../graph/executor.js';
import type {Attributes} from './options.js';

export {everyInput, type Outputs, type Run, type Task} from '../../graph/executor.js';

export type Executor = neutral.Executor<Attributes>;
export const reading = neutral.reading<Attributes>;
export const eager = neutral.eager<Attributes>;
export const ignoring = neutral.ignoring<Attributes>;
