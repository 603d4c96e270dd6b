import {gradient} from '../core/gradient-registry.js';
import {parseAxes, sizeOf} from '../core/shapes.js';
import type {Tensor} from '../core/tensor.js';
import {type Axes, reducedShape} from '../contracts/geometry/lanes.js';
import {Max, Mean, Min, Prod, Sum} from '../contracts/reduction.js';
import {div, mul} from '../ops/arithmetic.js';
import {equal} from '../ops/logic.js';
import {broadcastTo, transpose} from '../ops/movement.js';
import {sum} from '../ops/reduction.js';
import {cumprod} from '../ops/scan.js';
import {inverseOrder} from './indexing/axes.js';

/** A reduction's result with its axes back, so that it broadcasts against the input. */
function withAxes(reduced: Tensor, x: Tensor, axes: Axes): Tensor {
  return reduced.reshape(reducedShape(x.shape, axes, true));
}

/** Elements that tie for the extreme share its gradient equally, as in TensorFlow. */
function shareAmongExtremes(dy: Tensor, x: Tensor, y: Tensor, axes: Axes): Tensor {
  const chosen = equal(x, withAxes(y, x, axes)).cast('float32');
  return mul(chosen, div(withAxes(dy, x, axes), sum(chosen, axes, true)));
}

/** For each element, the product of the others in its lane. It does not divide, so zeros do no harm. */
function productOfOthers(x: Tensor, axes: Axes): Tensor {
  const reduced = parseAxes(axes, x.rank);
  const order = [...reduced, ...[...x.shape.keys()].filter((axis) => !reduced.includes(axis))];
  const moved = transpose(x, order);
  const lanes = moved.reshape([
    sizeOf(moved.shape.slice(0, reduced.length)),
    sizeOf(moved.shape.slice(reduced.length)),
  ]);
  const others = mul(cumprod(lanes, 0, true), cumprod(lanes, 0, true, true));
  return transpose(others.reshape(moved.shape), inverseOrder(order));
}

export const sumGradient = gradient(Sum, {
  x: (dy, {inputs: {x}, attrs}) => broadcastTo(withAxes(dy, x, attrs.axis), x.shape),
});

export const meanGradient = gradient(Mean, {
  x: (dy, {inputs: {x}, attrs}) => broadcastTo(mul(withAxes(dy, x, attrs.axis), dy.size / x.size), x.shape),
});

export const prodGradient = gradient(Prod, {
  x: (dy, {inputs: {x}, attrs}) =>
    mul(withAxes(dy, x, attrs.axis), productOfOthers(x.cast('float32'), attrs.axis)),
});

export const minGradient = gradient(Min, {
  x: (dy, {inputs, attrs, outputs}) => shareAmongExtremes(dy, inputs.x, outputs[0], attrs.axis),
});

export const maxGradient = gradient(Max, {
  x: (dy, {inputs, attrs, outputs}) => shareAmongExtremes(dy, inputs.x, outputs[0], attrs.reductionIndices),
});
