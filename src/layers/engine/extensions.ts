// What models can do without. An entry or a bundle adds each, so that a bundle that only predicts holds no training.
import type {jit} from '../../compiler/jit.js';
import type {traceLoop} from '../../compiler/loops/trace.js';
import {fail} from '../../core/errors.js';
import type {LoadOptions} from '../../io/types.js';
import type {KerasFile} from '../keras/source.js';
import type {KerasSource} from '../saving/load.js';
import type {Training} from '../training/training.js';

export const extensions: {
  jit?: typeof jit;
  traceLoop?: typeof traceLoop;
  training?: Training;
  openKerasFile?: <T>(
    source: KerasSource,
    options: LoadOptions,
    use: (file: KerasFile) => Promise<T>,
  ) => Promise<T>;
} = {};

export function training(): Training {
  return extensions.training ?? fail("This bundle was made without training: import 'tenonjs/layers'.");
}
