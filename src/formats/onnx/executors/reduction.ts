import {parseAxes, parseAxis} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {number} from '../../../graph/values.js';
import {add, sub} from '../../../ops/arithmetic.js';
import {isFinite, where} from '../../../ops/logic.js';
import {abs, exp, log, sqrt, square} from '../../../ops/math.js';
import {reverse} from '../../../ops/movement.js';
import {argMax, argMin, max, mean, min, prod, sum} from '../../../ops/reduction.js';
import {cumprod, cumsum} from '../../../ops/scan.js';
import {listOf} from '../arguments.js';
import {type Executor, reading, typed} from '../executor.js';
import {integers} from '../indices.js';

type Reduce = (x: Tensor, axes: number[], keepDims: boolean) => Tensor;

function reducing(reduce: Reduce): Executor {
  return reading([1], ([x, given], {axes, keepdims = 1, noop_with_empty_axes}) => {
    const listed = listOf(given, axes) ?? [];
    const reduced = new Set(parseAxes(listed.length > 0 || noop_with_empty_axes ? listed : null, x.rank));
    // An axis of length 1 stands in for none, so that what comes before and after the sum still happens.
    const y =
      reduced.size > 0
        ? reduce(x, [...reduced], Boolean(keepdims))
        : reduce(x.reshape([1, ...x.shape]), [0], false);
    return y.cast(x.dtype);
  });
}

export const ReduceSum = reducing(sum);
export const ReduceMean = reducing(mean);
export const ReduceProd = reducing(prod);
export const ReduceMax = reducing(max);
export const ReduceMin = reducing(min);
export const ReduceL1 = reducing((x, ...how) => sum(abs(x), ...how));
export const ReduceL2 = reducing((x, ...how) => sqrt(sum(square(x.cast('float32')), ...how)));
export const ReduceSumSquare = reducing((x, ...how) => sum(square(x), ...how));
export const ReduceLogSum = reducing((x, ...how) => log(sum(x.cast('float32'), ...how)));

export const ReduceLogSumExp = reducing((x, axes, keepDims) => {
  const greatest = max(x.cast('float32'), axes, true);
  const shift = where(isFinite(greatest), greatest, 0);
  const logarithm = log(sum(exp(sub(x, shift)), axes, keepDims));
  return add(logarithm, shift.reshape(logarithm.shape));
});

function searching(find: (x: Tensor, axis: number) => Tensor): Executor {
  return typed('int64', ([x], {axis = 0, keepdims = 1, select_last_index}) => {
    const at = parseAxis(axis, x.rank);
    const indices = select_last_index
      ? sub(integers(x.shape[at] - 1), find(reverse(x, at), at))
      : find(x, at);
    return keepdims ? indices.reshape(x.shape.map((length, each) => (each === at ? 1 : length))) : indices;
  });
}

export const ArgMax = searching(argMax);
export const ArgMin = searching(argMin);

function scanning(scan: typeof cumsum): Executor {
  return reading([1], ([x, axis], attrs) =>
    scan(x, number(axis), Boolean(attrs.exclusive), Boolean(attrs.reverse)),
  );
}

export const CumSum = scanning(cumsum);
export const CumProd = scanning(cumprod);
