// The two functions that follow the System V calling convention, and so can be called from outside.
import {PARAMETER_REGISTERS} from './allocator.js';
import {
  ALIGNMENT,
  Encoder,
  HEAP,
  type Memory,
  NONE,
  RAX,
  RBP,
  RBX,
  RCX,
  RDI,
  RDX,
  RSI,
  RSP,
} from './encoder.js';
import {forms} from './forms.js';

const PRESERVED = [RBX, RBP, 12, 13, 14, HEAP];

function at(base: number, displacement: number): Memory {
  return {base, index: NONE, displacement};
}

/** `(function, args, start, end, workspace)`, which calls a printed function on the heap at that address. */
export function printEntry(heap: bigint): Uint8Array {
  const encoder = new Encoder(false);
  encoder.emit(forms.mov_64, RAX, RSP);
  encoder.emit(forms.and_64, 0, RSP, 0, -ALIGNMENT);
  // The call's return address makes this a multiple of the alignment again.
  encoder.emit(forms.add_64, 0, RSP, 0, 8 - ALIGNMENT);
  const saved = [...PRESERVED, RAX];
  saved.forEach((register, index) => encoder.emit(forms.mov_store64, register, at(RSP, 8 * index)));
  encoder.emit(
    forms.mov_64,
    HEAP,
    encoder.constant([heap, heap >> 32n].map((half) => Number(BigInt.asIntN(32, half)))),
  );
  for (const register of PARAMETER_REGISTERS) encoder.emit(forms.mov, register, register);
  encoder.emit(forms.call, 0, RDI);
  [...PRESERVED, RSP].forEach((register, index) => encoder.emit(forms.mov_64, register, at(RSP, 8 * index)));
  encoder.emit(forms.vzeroupper);
  encoder.emit(forms.ret);
  return encoder.finish();
}

/** `(results, leaf, subleaf)`, which writes the four registers that `cpuid` gives for a leaf, or `xgetbv` for none. */
export function printQuery(instruction: 'cpuid' | 'xgetbv'): Uint8Array {
  const encoder = new Encoder(false);
  encoder.emit(forms.mov, RAX, RSI);
  encoder.emit(forms.mov_64, RSI, RBX);
  encoder.emit(forms.mov, RCX, RDX);
  encoder.emit(forms[instruction]);
  [RAX, RBX, RCX, RDX].forEach((register, index) =>
    encoder.emit(forms.mov_store, register, at(RDI, 4 * index)),
  );
  encoder.emit(forms.mov_64, RBX, RSI);
  encoder.emit(forms.ret);
  return encoder.finish();
}
