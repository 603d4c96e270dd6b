// `tenonjs/backend/wasm`: registers the backend and all its kernels.
import './background.js';
import {createBackend} from '../backends/wasm/create-backend.js';
import * as kernels from '../backends/wasm/kernels/all.js';
import * as shortcuts from '../backends/wasm/shortcuts/list.js';
import {registerBackend} from '../core/backend-registry.js';
import {registerKernel} from '../core/kernel-registry.js';

export {getThreadsCount, setThreadsCount} from '../backends/wasm/runtime/runtime.js';
export {setWasmPath, setWasmPaths, version_wasm} from './legacy/calls.js';

registerBackend('wasm', () => createBackend(Object.values(shortcuts)), 2);
Object.values(kernels).forEach(registerKernel);
