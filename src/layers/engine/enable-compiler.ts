import {jit} from '../../compiler/jit.js';
import {traceLoop} from '../../compiler/loops/trace.js';
import {extensions} from './extensions.js';

/** Has layers models compile `predict` and their training steps. Without it they run call by call. */
export function enableCompiler(): void {
  extensions.jit = jit;
  extensions.traceLoop = traceLoop;
}
