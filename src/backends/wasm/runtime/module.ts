import {HAS_MACHINE_CODE, type Module, type Target} from '../../../codegen/target.js';
import {type Code, encodeModule} from '../../../codegen/wasm/encoder.js';
import {finish, type Work} from '../../../core/work.js';
import type {Block, Residency} from './residency.js';

/** About what an engine's machine code takes for each byte of a module, in both of its tiers. */
const CODE_GROWTH = 6;

let modulesMade = 0;

/** How many modules have been made so far. */
export function moduleCount(): number {
  return modulesMade;
}

/** Makes functions that were printed for a target ready to call. */
export function loadModule(residency: Residency, target: Target, bodies: Code[]): Module {
  return finish(loadingModule(residency, target, bodies));
}

export function* loadingModule(residency: Residency, target: Target, bodies: Code[]): Work<Module> {
  const id = ++modulesMade;
  if (HAS_MACHINE_CODE && target.load) return target.load(bodies);
  const {memory, shared} = residency.heap;
  const bytes = encodeModule(bodies, shared);
  const imports = {env: {memory}};
  const {exports} = (yield)
    ? ((yield WebAssembly.instantiate(bytes, imports)) as WebAssembly.WebAssemblyInstantiatedSource).instance
    : new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);
  const functions = Object.values(exports) as ((...numbers: number[]) => void)[];
  let published: Block | undefined;
  return {
    bytes: CODE_GROWTH * bytes.length,
    isDisposed: false,
    call: (index, args, start, end, workspace) => functions[index](args, start, end, workspace),
    // Shared memory is the one way to reach a worker that never returns to its event loop.
    locate(): number[] {
      if (!published) {
        published = residency.allocate(bytes.length);
        new Uint8Array(memory.buffer, published.address).set(bytes);
      }
      return [id, published.address, bytes.length];
    },
    dispose(): void {
      if (published) residency.free(published);
      published = undefined;
      this.isDisposed = true;
    },
  };
}
