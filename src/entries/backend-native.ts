// `tenonjs/backend/native`: registers the backend `tensorflow` and all its kernels. It runs only when it is chosen.
import {createBackend} from '../backends/tensorflow/backend.js';
import {BACKEND_NAME} from '../backends/tensorflow/forms.js';
import * as kernels from '../backends/tensorflow/kernels/all.js';
import {registerBackend} from '../core/backend-registry.js';
import {registerKernel} from '../core/kernel-registry.js';

registerBackend(BACKEND_NAME, createBackend, 0);
Object.values(kernels).forEach(registerKernel);
