import {findBackend, setBackend as activate} from '../../core/backend-registry.js';
import {state} from '../../core/state.js';

const told = new Set<string>();

function tellOnce(advice: string): void {
  if (!told.has(advice)) console.warn(advice);
  told.add(advice);
}

/** `setBackend` for programs whose choice was made for TensorFlow.js: it says, once, how to get the fast path. */
export async function setBackend(name: string): Promise<boolean> {
  if (name === 'tensorflow' && !findBackend(name)) {
    tellOnce(
      "Tenon runs on its 'wasm' backend, as 'tensorflow' needs libtensorflow and '@tensorflow/tfjs-node'. " +
        '`npx tenon doctor` says how to install it on this system.',
    );
    return activate('wasm');
  }
  // Libraries that run on a GPU switch to cpu for single steps, which is no choice of the program's.
  if (name === 'cpu' && (state.backendName ?? 'wasm') === 'wasm' && findBackend('wasm')) {
    tellOnce(
      "Tenon's 'cpu' backend is a slow reference. Use setBackend('wasm'), or leave the choice to Tenon: it needs no files.",
    );
  }
  return activate(name);
}
