// `tenonjs/backend/native/kernels`: the backend's factory and kernel configs, unregistered.
export {createBackend} from '../backends/native/backend.js';
export * from '../backends/native/kernels/all.js';
