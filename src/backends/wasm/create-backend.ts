import {messageOf} from '../../core/errors.js';
import {finish} from '../../core/work.js';
import {WasmBackend} from './backend.js';
import {draftProgram} from './compile/draft.js';
import {compileProgram} from './compile/executable.js';
import {compileLoop} from './compile/loop.js';
import type {Shortcut} from './launch.js';
import {tryWorker} from './runtime/worker-start.js';

let hasWarned = false;

/** The factory to give to `registerBackend('wasm', …)`. Each of the shortcuts makes some kinds of layer faster. */
export function createBackend(shortcuts: Shortcut[] = []): WasmBackend {
  try {
    const backend = new WasmBackend(shortcuts);
    backend.compileLoop = (loop, outputs) => compileLoop(backend, loop, outputs);
    backend.compile = (program) => finish(compileProgram(backend, program));
    backend.compileInSteps = (program) => compileProgram(backend, program);
    backend.draft = (program) => draftProgram(backend, program);
    if (backend.runtime.heap.shared) backend.settled = tryWorker();
    return backend;
  } catch (error) {
    if (!hasWarned)
      console.warn(`Tenon cannot compile WebAssembly here, and is much slower without: ${messageOf(error)}`);
    hasWarned = true;
    throw error;
  }
}
