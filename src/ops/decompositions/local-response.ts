// LRN and LRNGrad as other kernels.
import {Add} from '../../core/contracts.js';
import {sizeOf} from '../../core/shapes.js';
import {run, type Tensor} from '../../core/tensor.js';
import {Multiply, Pow, RealDiv} from '../../contracts/arithmetic.js';
import {DepthwiseConv2dNative} from '../../contracts/convolution.js';
import type {ResponseAttrs} from '../../contracts/normalization.js';
import {constant} from './constant.js';

function times(a: Tensor, b: Tensor): Tensor {
  return run(Multiply, {a, b}, {});
}

/** `scale` times the sum over the channels within `radius` of each. */
function sumNearby(x: Tensor, radius: number, scale: number): Tensor {
  const channels = x.shape[x.rank - 1];
  const filter = constant(scale, [1, 2 * Math.min(radius, channels) + 1, 1, 1]);
  const rows = x.reshape([1, sizeOf(x.shape.slice(0, 3)), channels, 1]);
  return run(DepthwiseConv2dNative, {x: rows, filter}, {strides: 1, pad: 'same'}).reshape(x.shape);
}

function normOf(x: Tensor, {depthRadius, bias, alpha, beta}: ResponseAttrs): {norm: Tensor; factor: Tensor} {
  const norm = run(Add, {a: sumNearby(times(x, x), depthRadius, alpha), b: constant(bias)}, {});
  return {norm, factor: run(Pow, {a: norm, b: constant(-beta)}, {})};
}

export function localResponse({x}: {x: Tensor}, attrs: ResponseAttrs): Tensor {
  return times(x, normOf(x, attrs).factor);
}

export function localResponseGrad({x, dy}: {x: Tensor; dy: Tensor}, attrs: ResponseAttrs): Tensor {
  const {norm, factor} = normOf(x, attrs);
  const direct = times(dy, factor);
  const shares = run(RealDiv, {a: times(direct, x), b: norm}, {});
  return run(
    Add,
    {a: direct, b: times(x, sumNearby(shares, attrs.depthRadius, -2 * attrs.alpha * attrs.beta))},
    {},
  );
}
