import {Cumprod, Cumsum, type ScanAttributes} from '../contracts/scan.js';
import type {Contract} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import {toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';

/** @inline */
type Scan = <T extends Tensor>(
  x: Tensor | TensorLike,
  axis?: number,
  exclusive?: boolean,
  reverse?: boolean,
) => T;

function scan(name: string, contract: Contract<UnaryInputs, ScanAttributes>): Scan {
  return op<Scan>(name, (x, axis, exclusive = false, reverse = false) => {
    const input = toTensor(x, 'x');
    return run(
      contract,
      {x: input.dtype === 'bool' ? input.cast('int32') : input},
      {axis: axis ?? 0, exclusive, reverse},
    );
  });
}

/** Running sums along an axis. `exclusive` leaves each element out of its own, and `reverse` starts at the end. */
export const cumsum = scan('cumsum', Cumsum);

/** Running products along an axis. `exclusive` leaves each element out of its own, and `reverse` starts at the end. */
export const cumprod = scan('cumprod', Cumprod);
