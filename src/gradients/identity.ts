import {Cast, Identity, Reshape} from '../core/contracts.js';
import {gradient} from '../core/gradient-registry.js';

export const identityGradient = gradient(Identity, {x: (dy) => dy});

export const reshapeGradient = gradient(Reshape, {x: (dy, {inputs}) => dy.reshape(inputs.x.shape)});

export const castGradient = gradient(Cast, {
  x: (dy, {inputs}) => dy.cast(inputs.x.dtype === 'complex64' ? 'complex64' : 'float32'),
});
