// `tenonjs/backend/webgl/kernels`: the backend's factory and kernel configs, unregistered.
export {createBackend} from '../backends/webgl/backend.js';
export * from '../backends/webgl/kernels/all.js';
