import {gradient} from '../core/gradient-registry.js';
import {ExpandDims} from '../kernels/shaping.js';

export const expandDimsGradient = gradient(ExpandDims, {
  input: (dy, {inputs}) => dy.reshape(inputs.input.shape),
});
