// The modules whose exports an entry registers, all at once. A bundle keeps only the members that it needs.
import type {Library} from './library.js';

export const CLASSES = 'layers/classes.js';
export const EXECUTORS = 'graph/executors/all.js';
export const GRADIENTS = 'gradients/all.js';
export const METHODS = 'chain/methods.js';
export const SHORTCUTS = 'backends/wasm/shortcuts/list.js';
export const PASSES = 'compiler/passes/optional.js';

/** The backends that run in browsers. */
export const BACKENDS = ['cpu', 'wasm', 'webgl', 'webgpu'];

export function kernelListOf(backend: string): string {
  return `backends/${backend}/kernels/all.js`;
}

/** Finds a kernel's member in a list of kernel or gradient configs, which are named as in `conv2DKernel`. */
export function configFinder(library: Library, list: string): (kernel: string) => string | undefined {
  const names = new Map(
    library.exportNames(list).map((name) => [name.replace(/(Kernel|Gradient)$/, '').toLowerCase(), name]),
  );
  return (kernel) => names.get(kernel.replace(/^_/, '').toLowerCase());
}
