// `tenonjs/backend/webgpu/kernels`: the backend's factory and kernel configs, unregistered.
export {createBackend} from '../backends/webgpu/create-backend.js';
export * from '../backends/webgpu/kernels/all.js';
