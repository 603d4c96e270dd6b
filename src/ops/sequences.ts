import {LinSpace, Range} from '../contracts/sequences.js';
import {asDataType, toTensor} from '../core/conversion.js';
import type {DataType} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import {checkShape} from '../core/shapes.js';
import {run, type Tensor, tensorOf} from '../core/tensor.js';
import type {Tensor1D, Tensor2D, TensorLike} from '../core/types.js';
import {tile} from './movement.js';

/**
 * The numbers from `start` up to but not including `stop`. With the default step it also counts down.
 * @example
 * tf.range(0, 6, 2).arraySync(); // [0, 2, 4]
 */
export const range = op(
  'range',
  (start: number, stop: number, step: number = 1, dtype: 'float32' | 'int32' = 'float32'): Tensor1D =>
    run(Range, {}, {start, stop, step, dtype}),
);

/** `num` evenly spaced numbers from `start` to `stop`, both included. */
export const linspace = op('linspace', (start: number, stop: number, num: number): Tensor1D =>
  run(LinSpace, {}, {start, stop, num}),
);

/** An identity matrix, or one for each place in `batchShape`. */
export const eye = op(
  'eye',
  (numRows: number, numColumns?: number, batchShape?: number[], dtype: DataType = 'float32'): Tensor2D => {
    const columns = numColumns ?? numRows;
    const shape = [...(batchShape ?? []), numRows, columns];
    const values = new Float32Array(checkShape(shape));
    for (let matrix = 0; matrix < values.length; matrix += numRows * columns) {
      for (let row = 0; row < Math.min(numRows, columns); row++) values[matrix + row * (columns + 1)] = 1;
    }
    return asDataType(tensorOf(values, shape, 'float32'), dtype);
  },
);

/** Two matrices that hold every pair of an `x` and a `y`. `x` runs along the rows for 'xy', and down them for 'ij'. */
export const meshgrid = op(
  'meshgrid',
  <T extends Tensor>(
    x?: T | TensorLike,
    y?: T | TensorLike,
    {indexing = 'xy'}: {indexing?: string} = {},
  ): T[] => {
    if (indexing !== 'xy' && indexing !== 'ij')
      fail(`the indexing must be 'xy' or 'ij', but is '${indexing}'.`);
    if (x === undefined) return [];
    const first = toTensor(x, 'x');
    if (y === undefined) return [first.clone()];
    const second = toTensor(y, 'y');
    const [down, along] = indexing === 'ij' ? [first, second] : [second, first];
    const grids: T[] = [
      tile(down.reshape<T>([down.size, 1]), [1, along.size]),
      tile(along.reshape<T>([1, along.size]), [down.size, 1]),
    ];
    return indexing === 'ij' ? grids : grids.reverse();
  },
);
