import {floats, ints} from '../instructions.js';
import {PARAMETERS, set} from '../ir.js';
import type {Target} from '../target.js';
import {encodeModule} from './encoder.js';
import {printFunction} from './printer.js';

/** A module that is valid only where the engine has relaxed SIMD's fused multiply-add. */
export function fmaProbe(): Uint8Array<ArrayBuffer> {
  const zero = floats.fromInts(ints.splat(0));
  const use = set(PARAMETERS, floats.mulAdd(zero, zero, zero));
  return encodeModule([printFunction({locals: ['floats'], body: [use]}, true)], false);
}

/** WebAssembly with 128-bit SIMD, by default for this engine. */
export function wasmTarget(hasFma = WebAssembly.validate(fmaProbe())): Target {
  return {
    name: hasFma ? 'relaxed' : 'wasm',
    lanes: 4,
    // With two vectors of weights and a product, four rows fill the registers that V8 leaves on x64.
    registers: 15,
    tile: {rows: 4, vectors: 2},
    hasFma,
    print: (code) => printFunction(code, hasFma),
  };
}
