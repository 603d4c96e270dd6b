import {messageOf} from '../../core/errors.js';
import {WasmBackend} from './backend.js';

let hasWarned = false;

/** The factory to give to `registerBackend('wasm', …)`. */
export function createBackend(): WasmBackend {
  try {
    return new WasmBackend();
  } catch (error) {
    if (!hasWarned)
      console.warn(`Tenon cannot compile WebAssembly here, and is much slower without: ${messageOf(error)}`);
    hasWarned = true;
    throw error;
  }
}
