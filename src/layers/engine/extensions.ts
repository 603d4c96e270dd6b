import type {jit} from '../../compiler/jit.js';
import type {traceLoop} from '../../compiler/loops/trace.js';
import type {Tensor} from '../../core/tensor.js';
import type {LayerVariable} from './variable.js';

/** What models can do without. An entry or a bundle adds it, so that a bundle holds no compiler unless it asks. */
export const extensions: {
  jit?: typeof jit;
  traceLoop?: typeof traceLoop;
  /** Set during a training step. It is told of the rows that an embedding from Keras gives, and passes them on. */
  onLookup?: (table: LayerVariable, indices: Tensor, rows: Tensor, keras: 2 | 3) => Tensor;
} = {};
