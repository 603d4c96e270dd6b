// ONNX Runtime's global settings, and those of its functions that have nothing to act on in Tenon.
import {fail} from '../../core/errors.js';

/* eslint-disable @typescript-eslint/no-namespace -- ONNX Runtime's types are named so. */
export declare namespace Env {
  type WasmFilePaths = {wasm?: URL | string; mjs?: URL | string};
  type WasmPrefixOrFilePaths = string | WasmFilePaths;
  /** Only `numThreads` has an effect, since there is no file to fetch. */
  interface WebAssemblyFlags {
    numThreads?: number;
    simd?: boolean | 'fixed' | 'relaxed';
    proxy?: boolean;
    wasmPaths?: WasmPrefixOrFilePaths;
    wasmBinary?: ArrayBufferLike | Uint8Array;
    initTimeout?: number;
    trace?: boolean;
  }
  type WebGLFlags = Record<string, unknown>;
  interface WebGpuFlags extends Record<string, unknown> {
    powerPreference?: 'low-power' | 'high-performance';
  }
}
/* eslint-enable @typescript-eslint/no-namespace */

export interface Env {
  logLevel?: 'verbose' | 'info' | 'warning' | 'error' | 'fatal';
  debug?: boolean;
  trace?: boolean;
  readonly versions: {readonly common: string; readonly web?: string; readonly node?: string};
  readonly wasm: Env.WebAssemblyFlags;
  readonly webgl: Env.WebGLFlags;
  readonly webgpu: Env.WebGpuFlags;
  [name: string]: unknown;
}

/** ONNX Runtime's global settings. */
export const env: Env = {
  logLevel: 'warning',
  // There is no `web`: given one, transformers.js downloads that version's wasm file before any session.
  versions: {common: '1.31.1'},
  wasm: {},
  webgl: {},
  webgpu: {},
};

/** Fails: Tenon runs models itself. */
export function registerBackend(name: string, _backend: object, _priority: number): void {
  fail(`registerBackend: Tenon stands in for ONNX Runtime here, and cannot use its backend '${name}'.`);
}

export interface LoraAdapter {
  release(): Promise<void>;
}

/** Its `create` fails: Tenon has no adapters. */
export const LoraAdapter = {
  async create(_source: string | Uint8Array): Promise<LoraAdapter> {
    return fail('LoraAdapter.create: adapters are not supported. Merge the adapter into the model.');
  },
};

/** Marks the profiler's timeline if `env.trace` is set. */
export function TRACE(...labels: (string | undefined)[]): void {
  if (env.trace) console.timeStamp(labels.join('::'));
}
