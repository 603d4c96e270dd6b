import type {jit} from '../../compiler/jit.js';
import type {traceLoop} from '../../compiler/loops/trace.js';

/** What models can do without. An entry or a bundle adds it, so that a bundle holds no compiler unless it asks. */
export const extensions: {jit?: typeof jit; traceLoop?: typeof traceLoop} = {};
