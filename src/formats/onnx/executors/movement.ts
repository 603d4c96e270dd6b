import {parseAxis} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {number, numbers} from '../../../graph/values.js';
import {sub} from '../../../ops/arithmetic.js';
import {zeros} from '../../../ops/filling.js';
import {gather} from '../../../ops/gathering.js';
import {greaterEqual, less, lessEqual, where} from '../../../ops/logic.js';
import {tile, transpose} from '../../../ops/movement.js';
import {choose} from '../arguments.js';
import {type Executor, reading} from '../executor.js';
import {integers, placesOn} from '../indices.js';
import {moveAxis} from '../layouts.js';

export const Transpose: Executor = ([x], {perm}) => transpose(x, perm?.length ? perm : undefined);
export const Tile = reading([1], ([x, repeats]) => tile(x, numbers(repeats)));

export const DepthToSpace: Executor = ([x], {blocksize: block, mode = 'DCR'}) => {
  const [batch, channels, height, width] = x.shape as number[];
  const depth = channels / block ** 2;
  const [parts, perm] = choose('mode', mode, {
    DCR: [
      [block, block, depth],
      [0, 3, 4, 1, 5, 2],
    ],
    CRD: [
      [depth, block, block],
      [0, 1, 4, 2, 5, 3],
    ],
  });
  return transpose(x.reshape([batch, ...parts, height, width]), perm).reshape([
    batch,
    depth,
    height * block,
    width * block,
  ]);
};

export const SpaceToDepth: Executor = ([x], {blocksize: block}) => {
  const [batch, channels, height, width] = x.shape as number[];
  const [rows, columns] = [height / block, width / block];
  const blocks = x.reshape([batch, channels, rows, block, columns, block]);
  return transpose(blocks, [0, 3, 5, 1, 2, 4]).reshape([batch, channels * block ** 2, rows, columns]);
};

export const Trilu = reading([1], ([x, k], {upper = 1}) => {
  const diagonals = sub(placesOn(x, parseAxis(-1, x.rank)), placesOn(x, parseAxis(-2, x.rank)));
  return where(
    (upper ? greaterEqual : lessEqual)(diagonals, integers(k ? number(k) : 0)),
    x,
    zeros([], x.dtype),
  );
});

export const ReverseSequence: Executor = ([x, lengths], {batch_axis = 1, time_axis = 0}) => {
  const isTimeFirst = choose('batch_axis,time_axis', `${batch_axis},${time_axis}`, {
    '1,0': true,
    '0,1': false,
  });
  const swapped = (tensor: Tensor): Tensor => moveAxis(tensor, Number(isTimeFirst), 0);
  const rows = swapped(x);
  const [times, ends] = [placesOn(rows, 1).flatten(), lengths.reshape([lengths.size, 1])];
  return swapped(gather(rows, where(less(times, ends), sub(sub(ends, integers(1)), times), times), 1, 1));
};
