// `tenonjs/backend/cpu`: registers the backend and all its kernels.
import {createBackend} from '../backends/cpu/backend.js';
import * as kernels from '../backends/cpu/kernels/all.js';
import {registerBackend} from '../core/backend-registry.js';
import {offerKernels} from '../core/kernel-registry.js';

registerBackend('cpu', createBackend, 1);
offerKernels('cpu', () => Object.values(kernels));
