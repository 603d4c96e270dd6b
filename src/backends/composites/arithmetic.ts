import {Add} from '../../core/contracts.js';
import {run, type Tensor} from '../../core/tensor.js';

/** `AddN`, as a chain that the compiler fuses into one pass. */
export function addInTurn(terms: Tensor[]): Tensor {
  return terms.reduce((a, b) => run(Add, {a, b}, {}));
}
