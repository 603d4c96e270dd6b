import {extension} from './extension.js';
import {parts} from './parts.js';

/** Lets layers models `compile`, `fit` and `evaluate`. Training also needs the gradients of their kernels. */
export function enableTraining(): void {
  extension.training = parts;
}
