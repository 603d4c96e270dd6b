import {fail} from '../../core/errors.js';
import type {parts} from './parts.js';

/** An entry or a bundle adds training, so that a bundle that only predicts holds none. */
export const extension: {training?: typeof parts} = {};

export function training(): typeof parts {
  return extension.training ?? fail("This bundle was made without training: import 'tenonjs/layers'.");
}
