// `tenonjs/backend/cpu/kernels`: the backend's factory and kernel configs, unregistered.
export {createBackend} from '../backends/cpu/backend.js';
export * from '../backends/cpu/kernels/all.js';
