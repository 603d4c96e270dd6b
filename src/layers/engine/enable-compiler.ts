import {jit} from '../../compiler/jit.js';
import {extensions} from './extensions.js';

/** Has layers models compile `predict` and their training steps. Without it they run call by call. */
export function enableCompiler(): void {
  extensions.jit = jit;
}
