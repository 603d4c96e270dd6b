// `tenonjs/backend/native/kernels`: the backend's factory and kernel configs, unregistered.
export {createBackend} from '../backends/tensorflow/backend.js';
export * from '../backends/tensorflow/kernels/all.js';
