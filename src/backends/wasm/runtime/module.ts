import {type Code, encodeModule} from '../../../codegen/wasm/encoder.js';
import type {Block, Residency} from './residency.js';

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
  readonly bytes: Uint8Array<ArrayBuffer>;
  private published?: Block;

  constructor(
    private readonly residency: Residency,
    bodies: Code[],
  ) {
    const {memory, shared} = this.residency.heap;
    this.bytes = encodeModule(bodies, shared);
    const {exports} = new WebAssembly.Instance(new WebAssembly.Module(this.bytes), {env: {memory}});
    this.functions = Object.values(exports) as WasmFunction[];
  }

  /** The module's bytes in shared memory: the one way to reach a worker that never returns to its event loop. */
  publish(): Block {
    if (!this.published) {
      this.published = this.residency.allocate(this.bytes.length);
      new Uint8Array(this.residency.heap.memory.buffer, this.published.address).set(this.bytes);
    }
    return this.published;
  }

  dispose(): void {
    if (this.published) this.residency.free(this.published);
    this.published = undefined;
  }
}
