// The graph's executors, with the types of ONNX's attributes. An optional input that is left out is `undefined`.
import * as neutral from '../../graph/executor.js';
import type {Node} from '../../graph/graph.js';
import type {Attributes} from './attributes.js';
import type {TypeRule} from './typing.js';

export {everyInput, type Outputs, type Run, type Task} from '../../graph/executor.js';

export type Executor = neutral.Executor<Attributes>;
export const reading = neutral.reading<Attributes>;
export const eager = neutral.eager<Attributes>;
export const ignoring = neutral.ignoring<Attributes>;

/** Declares the types of an executor's outputs, where they are not that of its first input. */
export function typed(types: TypeRule, executor: Executor): Executor {
  return Object.assign(executor, {types});
}

/** Says whether a node is of an opset before this one. */
export function isBefore({version = Infinity}: Node, opset: number): boolean {
  return version < opset;
}
