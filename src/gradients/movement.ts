import {gradient} from '../core/gradient-registry.js';
import {Reverse, Transpose} from '../kernels/movement.js';
import {reverse, transpose} from '../ops/movement.js';

export const transposeGradient = gradient(Transpose, {
  x: (dy, {attrs: {perm}}) =>
    transpose(
      dy,
      perm.map((_, axis) => perm.indexOf(axis)),
    ),
});

export const reverseGradient = gradient(Reverse, {x: (dy, {attrs}) => reverse(dy, attrs.dims)});
