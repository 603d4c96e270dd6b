import {fail} from '../../core/errors.js';
import {WebGPUBackend} from './backend.js';

/** Dawn crashes the process if this is collected. */
let dawn: GPU | undefined;

/** The `webgpu` package's Dawn, if this is Node.js and the project has installed it. */
function loadDawn(): GPU | undefined {
  const modules = globalThis.process?.getBuiltinModule?.('module');
  if (dawn || !modules) return dawn;
  // Asking the process for `require` keeps the package out of what bundlers see.
  for (const from of [process.argv[1], `${process.cwd()}/`]) {
    try {
      const {create, globals} = modules.createRequire(from)('webgpu') as {
        create(flags: string[]): GPU;
        globals: object;
      };
      Object.assign(globalThis, globals);
      return (dawn = create([]));
    } catch {
      // The next place may have it.
    }
  }
  return fail("in Node.js, WebGPU needs the package 'webgpu': npm install webgpu.");
}

async function requestBackend(gpu: GPU): Promise<WebGPUBackend> {
  const adapter =
    (await gpu.requestAdapter({powerPreference: 'high-performance'})) ?? fail('WebGPU has no adapter here.');
  const {maxBufferSize, maxStorageBufferBindingSize} = adapter.limits;
  const device = await adapter.requestDevice({requiredLimits: {maxBufferSize, maxStorageBufferBindingSize}});
  const backend = new WebGPUBackend(device, adapter.info?.isFallbackAdapter);
  // Dawn has no canvas to read through, and is never chosen unasked.
  if (gpu !== dawn) backend.checkPattern();
  return backend;
}

/** The factory to give to `registerBackend('webgpu', …)`. With a device, tensors can share its buffers. */
export function createBackend(device?: GPUDevice): WebGPUBackend | Promise<WebGPUBackend> {
  if (device) return new WebGPUBackend(device);
  return requestBackend(globalThis.navigator?.gpu ?? loadDawn() ?? fail('WebGPU is not available here.'));
}
