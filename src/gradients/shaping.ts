import {gradient} from '../core/gradient-registry.js';
import {ExpandDims} from '../contracts/shaping.js';

export const expandDimsGradient = gradient(ExpandDims, {
  input: (dy, {inputs}) => dy.reshape(inputs.input.shape),
});
