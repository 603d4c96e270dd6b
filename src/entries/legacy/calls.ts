// Calls that set up TensorFlow.js's backends, and that Tenon's do not need.
export {API_LEVEL as version_wasm} from '../../core/version.js';

/** Does nothing: Tenon generates its WebAssembly, so there is no file to find. */
export function setWasmPaths(
  _prefixOrFileMap: string | Record<string, string | undefined>,
  _usePlatformFetch?: boolean,
): void {}

/** Does nothing: Tenon generates its WebAssembly, so there is no file to find. */
export function setWasmPath(_path: string, _usePlatformFetch?: boolean): void {}

/** Does nothing: Tenon's textures always hold 32 bits. */
export function forceHalfFloat(): void {}

/** Where TensorFlow.js also keeps `forceHalfFloat`. */
export const webgl = {forceHalfFloat};
