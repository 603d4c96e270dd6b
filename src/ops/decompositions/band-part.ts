import type {Each} from '../../core/contract.js';
import {Fill} from '../../core/contracts.js';
import {run, type Tensor} from '../../core/tensor.js';
import {Sub} from '../../contracts/arithmetic.js';
import {Less, LessEqual, LogicalAnd, LogicalOr, Select} from '../../contracts/logic.js';
import type {BandPartInputs} from '../../contracts/matmul.js';
import {Range} from '../../contracts/sequences.js';

/** `MatrixBandPart` as other kernels. */
export function bandPart({input, numLower, numUpper}: Each<BandPartInputs, Tensor>): Tensor {
  if (input.size === 0) return input;
  const [rows, columns] = input.shape
    .slice(-2)
    .map((stop) => run(Range, {}, {start: 0, stop, step: 1, dtype: 'int32'}));
  const row = rows.reshape([rows.size, 1]);
  const zero = run(Fill, {}, {shape: [], value: 0, dtype: 'int32'});
  const isWithin = (a: Tensor, b: Tensor, limit: Tensor): Tensor =>
    run(
      LogicalOr,
      {a: run(LessEqual, {a: run(Sub, {a, b}, {}), b: limit}, {}), b: run(Less, {a: limit, b: zero}, {})},
      {},
    );
  const condition = run(
    LogicalAnd,
    {a: isWithin(row, columns, numLower), b: isWithin(columns, row, numUpper)},
    {},
  );
  const blank = run(Fill, {}, {shape: [], value: input.dtype === 'string' ? '' : 0, dtype: input.dtype});
  return run(Select, {condition, t: input, e: blank}, {});
}
