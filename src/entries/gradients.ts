// `tenonjs/gradients`: registers every gradient.
import {registerGradient} from '../core/gradient-registry.js';
import * as gradients from '../gradients/all.js';

Object.values(gradients).forEach(registerGradient);
