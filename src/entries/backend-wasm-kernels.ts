// `tenonjs/backend/wasm/kernels`: the backend's factory and kernel configs, unregistered.
export {createBackend} from '../backends/wasm/create-backend.js';
export * from '../backends/wasm/kernels/all.js';
export {getThreadsCount, setThreadsCount} from '../backends/wasm/runtime/runtime.js';
export * from '../backends/wasm/shortcuts/list.js';
