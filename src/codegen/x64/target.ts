import type {Target} from '../target.js';
import {printFunction} from './printer.js';

export type InstructionSet = 'avx2' | 'avx512';

/** x64 with the widest vectors of an instruction set, or with fewer lanes. */
export function x64Target(
  set: InstructionSet,
  load: Target['load'],
  hasByteDots = false,
  lanes = set === 'avx2' ? 8 : 16,
): Target {
  const isAvx512 = set === 'avx512';
  return {
    name: `${set} ${lanes}${hasByteDots ? ' vnni' : ''}`,
    lanes,
    registers: isAvx512 ? 32 : 16,
    tile: {rows: 6, vectors: isAvx512 ? 4 : 2},
    hasFma: true,
    hasByteDots,
    // Three lanes move faster one by one, since a load cannot take its values from a masked store that is under way.
    hasMaskedMoves: lanes > 4,
    narrower: lanes > 4 ? x64Target(set, load, hasByteDots, lanes / 2) : undefined,
    print: (code) => printFunction(code, lanes, isAvx512),
    load,
  };
}
