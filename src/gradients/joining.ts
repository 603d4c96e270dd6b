import {gradient} from '../core/gradient-registry.js';
import {parseAxis} from '../core/shapes.js';
import {Concat, Pack} from '../contracts/joining.js';
import {sliceAlong} from './indexing/axes.js';

export const concatGradient = gradient(Concat, (dy, {inputs, attrs}, index) => {
  const axis = parseAxis(attrs.axis, dy.rank);
  const start = inputs.slice(0, index).reduce((sum, {shape}) => sum + shape[axis], 0);
  return sliceAlong(dy, axis, start, inputs[index].shape[axis]);
});

export const packGradient = gradient(Pack, (dy, {inputs, attrs}, index) =>
  sliceAlong(dy, parseAxis(attrs.axis, dy.rank), index, 1).reshape(inputs[index].shape),
);
