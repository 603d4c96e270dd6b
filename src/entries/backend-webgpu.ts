// `tenonjs/backend/webgpu`: registers the backend and all its kernels.
import {priorityInBrowsers, registerFlags} from '../backends/shaders/registration.js';
import {createBackend} from '../backends/webgpu/create-backend.js';
import * as kernels from '../backends/webgpu/kernels/all.js';
import {registerBackend} from '../core/backend-registry.js';
import {registerKernel} from '../core/kernel-registry.js';

registerBackend('webgpu', createBackend, priorityInBrowsers(4));
Object.values(kernels).forEach(registerKernel);
registerFlags('WEBGPU', {DEFERRED_SUBMIT_BATCH_SIZE: 256, USE_LOW_POWER_GPU: false});
