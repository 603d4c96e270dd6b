import {hasFma} from '../instructions.js';
import type {Target} from '../target.js';

/** WebAssembly with 128-bit SIMD, by default for this engine. */
export function wasmTarget(fma = hasFma()): Target {
  // With two vectors of weights and a product, four rows fill the registers that V8 leaves on x64.
  return {name: fma ? 'relaxed' : 'wasm', lanes: 4, registers: 15, tile: {rows: 4, vectors: 2}, hasFma: fma};
}
