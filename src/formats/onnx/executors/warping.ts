import {checkShape, sizeOf, stridesOf} from '../../../core/shapes.js';
import {tensorOf} from '../../../core/tensor.js';
import {numbers} from '../../../graph/values.js';
import {clipByValue} from '../../../ops/activation.js';
import {add, mul} from '../../../ops/arithmetic.js';
import {matMul} from '../../../ops/matmul.js';
import {unstack} from '../../../ops/slicing.js';
import {choose} from '../arguments.js';
import {type Executor, reading} from '../executor.js';
import {cubicTaps, linearTaps, nearestTaps, reflected, sample, type Tap, zeroOutside} from '../sampling.js';

const MODES = {
  nearest: nearestTaps,
  linear: linearTaps,
  bilinear: linearTaps,
  cubic: cubicTaps,
  bicubic: cubicTaps,
};

export const GridSample: Executor = ([x, grid], {align_corners, mode = 'linear', padding_mode = 'zeros'}) => {
  const [batch, channels, ...lengths] = x.shape as number[];
  const points = grid.shape.slice(1, -1);
  const tapsAt = choose('mode', mode, MODES);
  // The grid has the last axis first, and runs from -1 to 1.
  const axes = unstack(grid.reshape([batch, sizeOf(points), lengths.length]), 2)
    .reverse()
    .map((given, axis) => {
      const length = lengths[axis];
      const margin = align_corners ? 0 : 0.5;
      const at = add(mul(add(given, 1), (length - 1) / 2 + margin), -margin);
      const padded = choose<(tap: Tap) => Tap>('padding_mode', padding_mode, {
        zeros: (tap) => zeroOutside(tap, length),
        border: (tap) => tap,
        reflection: ([index, weight]) => [reflected(index, -margin, length - 1 + margin), weight],
      });
      const isClamped = padding_mode === 'border' && tapsAt !== cubicTaps;
      const isReflected = padding_mode === 'reflection' && tapsAt === nearestTaps;
      return tapsAt(
        isClamped
          ? clipByValue(at, 0, length - 1)
          : isReflected
            ? reflected(at, -margin, length - 1 + margin)
            : at,
      ).map(padded);
    });
  return sample(x.cast('float32'), axes)
    .reshape([batch, channels, ...points])
    .cast(x.dtype);
};

export const AffineGrid = reading([1], ([theta, size], {align_corners}) => {
  const lengths = numbers(size).slice(2);
  const [rank, strides] = [lengths.length, stridesOf(lengths)];
  const shape = [sizeOf(lengths), rank + 1];
  // Each row is a point, with the last axis first, and then a 1.
  const points = new Float32Array(checkShape(shape)).map((_, at) => {
    const axis = rank - 1 - (at % (rank + 1));
    if (axis < 0) return 1;
    const index = Math.floor(at / (rank + 1) / strides[axis]) % lengths[axis];
    return (align_corners ? (2 * index) / (lengths[axis] - 1 || 1) : (2 * index + 1) / lengths[axis]) - 1;
  });
  return matMul(tensorOf(points, shape, 'float32'), theta, false, true).reshape([
    theta.shape[0],
    ...lengths,
    rank,
  ]);
});
