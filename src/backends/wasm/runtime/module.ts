import {type Code, encodeModule} from '../../../codegen/wasm/encoder.js';
import {heap} from './heap.js';
import {allocate, type Block, free} from './residency.js';

export type WasmFunction = (args: number, start: number, end: number, workspace: number) => void;

let modulesMade = 0;

/** How many modules have been compiled so far. */
export function moduleCount(): number {
  return modulesMade;
}

/** Generated functions, ready to call. */
export class Module {
  readonly id = ++modulesMade;
  readonly functions: WasmFunction[];
  private readonly bytes: Uint8Array<ArrayBuffer>;
  private published?: Block;

  constructor(bodies: Code[]) {
    const {memory, shared} = heap();
    this.bytes = encodeModule(bodies, shared);
    const {exports} = new WebAssembly.Instance(new WebAssembly.Module(this.bytes), {env: {memory}});
    this.functions = Object.values(exports) as WasmFunction[];
  }

  /** The module's bytes in shared memory: the one way to reach a worker that never returns to its event loop. */
  publish(): Block {
    if (!this.published) {
      this.published = allocate(this.bytes.length);
      new Uint8Array(heap().memory.buffer, this.published.address).set(this.bytes);
    }
    return this.published;
  }

  dispose(): void {
    if (this.published) free(this.published);
    this.published = undefined;
  }
}
