// `tenonjs/backend/webgpu`: registers the backend and all its kernels.
import {priorityInBrowsers, registerFlags} from '../backends/shaders/registration.js';
import {createBackend} from '../backends/webgpu/create-backend.js';
import * as kernels from '../backends/webgpu/kernels/all.js';
import {registerBackend} from '../core/backend-registry.js';
import {offerKernels} from '../core/kernel-registry.js';

// Firefox looks for finished work only every 100 ms, which each read must wait for. There it ranks between webgl and wasm.
registerBackend(
  'webgpu',
  createBackend,
  priorityInBrowsers(/\bFirefox\//.test(globalThis.navigator?.userAgent) ? 2.5 : 4),
);
offerKernels('webgpu', () => Object.values(kernels));
registerFlags('WEBGPU', {
  DEFERRED_SUBMIT_BATCH_SIZE: 256,
  ENGINE_COMPILE_ONLY: false,
  USE_LOW_POWER_GPU: false,
});
