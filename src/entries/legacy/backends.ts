// The classes of TensorFlow.js's backends, which libraries test with `instanceof` or build on a context of their own.
import {createBackend, WebGLBackend} from '../../backends/webgl/backend.js';
import {engine} from '../../core/engine.js';
import {fail} from '../../core/errors.js';
import {state} from '../../core/state.js';

export {CpuBackend as MathBackendCPU} from '../../backends/cpu/backend.js';
export {WasmBackend as BackendWasm} from '../../backends/wasm/backend.js';
export type {GPGPUProgram} from '../../backends/webgl/custom-program.js';
export {WebGPUBackend} from '../../backends/webgpu/backend.js';

/** What `engine()` returns. */
export const ENGINE = /* @__PURE__ */ engine();

/** Holds a context for `MathBackendWebGL`. */
export class GPGPUContext {
  constructor(public gl?: WebGLRenderingContext | WebGL2RenderingContext) {}
}

/** The webgl backend, on a canvas or a context. */
export class MathBackendWebGL extends WebGLBackend {
  constructor(target?: GPGPUContext | HTMLCanvasElement | OffscreenCanvas) {
    const gl =
      target instanceof GPGPUContext ? target.gl : (target ?? new OffscreenCanvas(1, 1)).getContext('webgl2');
    super((gl ?? fail('MathBackendWebGL needs a WebGL 2 context.')) as WebGL2RenderingContext);
  }

  static override [Symbol.hasInstance](backend: unknown): boolean {
    return backend instanceof WebGLBackend;
  }
}

/** Gives the webgl backend a WebGL 2 context, if it has not started yet. */
export function setWebGLContext(
  webGLVersion: number,
  gl: WebGLRenderingContext | WebGL2RenderingContext,
): void {
  const entry = state.backendFactories.webgl;
  if (entry && webGLVersion === 2) entry.factory = () => createBackend(gl as WebGL2RenderingContext);
}

/** A library may import these without using them. Calling a member is an error. */
function insides(name: string): Record<string, (...args: unknown[]) => never> {
  const refuse = (member: string) => (): never =>
    fail(
      `${name}.${member} belongs to TensorFlow.js's own kernels, and Tenon has no counterpart. Write the step with ops, or run it on 'wasm'.`,
    );
  return new Proxy(
    {},
    {get: (_, member) => (typeof member === 'string' && member !== 'then' ? refuse(member) : undefined)},
  );
}

export const shared = insides('shared');
export const gpgpu_util = insides('gpgpu_util');
export const webgl_util = insides('webgl_util');
export const webgpu_util = insides('webgpu_util');
