// The graph's executors, with the types of TensorFlow's attributes.
import * as neutral from '../../graph/executor.js';
import type {Attributes} from './attributes.js';

export {everyInput, type Outputs, type Run, type Task} from '../../graph/executor.js';

export type Executor = neutral.Executor<Attributes>;
export const reading = neutral.reading<Attributes>;
export const eager = neutral.eager<Attributes>;
export const ignoring = neutral.ignoring<Attributes>;
