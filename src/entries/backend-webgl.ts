// `tenonjs/backend/webgl`: registers the backend and all its kernels.
import {priorityInBrowsers, registerFlags} from '../backends/shaders/registration.js';
import {createBackend} from '../backends/webgl/backend.js';
import * as kernels from '../backends/webgl/kernels/all.js';
import {registerBackend} from '../core/backend-registry.js';
import {offerKernels} from '../core/kernel-registry.js';

registerBackend('webgl', createBackend, priorityInBrowsers(3));
offerKernels('webgl', () => Object.values(kernels));
registerFlags('WEBGL', {
  VERSION: 2,
  PACK: true,
  PACK_DEPTHWISECONV: true,
  PACK_BINARY_OPERATIONS: true,
  CONV_IM2COL: true,
  EXP_CONV: false,
  USE_SHAPES_UNIFORMS: true,
  FORCE_F16_TEXTURES: false,
  RENDER_FLOAT32_CAPABLE: true,
  RENDER_FLOAT32_ENABLED: true,
  DELETE_TEXTURE_THRESHOLD: -1,
  FLUSH_THRESHOLD: -1,
  SIZE_UPLOAD_UNIFORM: 1,
});
