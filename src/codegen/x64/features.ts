import type {InstructionSet} from './target.js';

/** The registers eax, ebx, ecx and edx after an instruction, which `cpuid` runs for a leaf. */
export type Query = (instruction: 'cpuid' | 'xgetbv', leaf: number, subleaf?: number) => Int32Array;

/** Each feature's leaf, register and bit. */
const FEATURES: Record<InstructionSet, Record<string, number[]>> = {
  avx2: {
    XSAVE: [1, 2, 27],
    AVX: [1, 2, 28],
    FMA: [1, 2, 12],
    F16C: [1, 2, 29],
    AVX2: [7, 1, 5],
    BMI1: [7, 1, 3],
  },
  avx512: {AVX512F: [7, 1, 16], AVX512DQ: [7, 1, 17], AVX512BW: [7, 1, 30], AVX512VL: [7, 1, 31]},
};

/** The bits of XCR0 for the registers that the system must save when it switches threads. */
const STATES = {avx2: 0x06, avx512: 0xe6};

/** Says why an instruction set cannot run, if it cannot. */
export function whyNot(set: InstructionSet, query: Query): string | undefined {
  const [lastLeaf] = query('cpuid', 0);
  const leaves: Record<number, Int32Array> = {1: query('cpuid', 1), 7: query('cpuid', 7)};
  const missing = Object.entries({...FEATURES.avx2, ...FEATURES[set]})
    .filter(([, [leaf, register, bit]]) => leaf > lastLeaf || !((leaves[leaf][register] >> bit) & 1))
    .map(([name]) => name);
  if (missing.length > 0) return `the processor lacks ${missing.join(', ')}`;
  const [state] = query('xgetbv', 0);
  return (state & STATES[set]) === STATES[set]
    ? undefined
    : `the system has not enabled the registers of ${set}`;
}

/** Says whether the processor has VNNI in the encoding of an instruction set that can run. */
export function hasVnni(set: InstructionSet, query: Query): boolean {
  const [lastSubleaf, , extensions] = query('cpuid', 7);
  return Boolean(
    set === 'avx512' ? extensions & (1 << 11) : lastSubleaf > 0 && query('cpuid', 7, 1)[0] & (1 << 4),
  );
}
