import {readFileSync} from 'node:fs';

const isHere = process.platform === 'linux' && process.arch === 'x64';
const flags = isHere ? /^flags.*/m.exec(readFileSync('/proc/cpuinfo', 'utf8'))![0].split(/\s/) : [];

/** The targets of machine code that this processor has, by the system's word and not by Tenon's. */
export const MACHINE_TARGETS = [
  {name: 'avx2', lanes: 8, needs: ['avx2', 'fma', 'f16c']},
  {name: 'avx512', lanes: 16, needs: ['avx512f', 'avx512dq', 'avx512bw', 'avx512vl']},
].filter(({needs}) => needs.every((flag) => flags.includes(flag)));
