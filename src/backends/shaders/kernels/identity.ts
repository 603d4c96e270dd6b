import {Identity, Reshape} from '../../../core/contracts.js';
import {implementView} from '../forms.js';

export const identityKernel = implementView(Identity);

export const reshapeKernel = implementView(Reshape);
