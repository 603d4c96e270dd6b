// The x64 instructions that Tenon prints, in the notation of Intel's manual.

/** One encoding of an instruction. */
export interface Form {
  name: string;
  /** The fields that hold its operands, in the manual's order: ModRM's `R`eg and r/`M`, and `V`EX's vvvv. */
  operands: string;
  /** Whether it has a VEX or an EVEX prefix, and whether it can have only the first. */
  isVector: boolean;
  isVexOnly: boolean;
  /** The numbers by which VEX names a legacy prefix and a table of opcodes. */
  prefix: number;
  map: number;
  opcode: number;
  w: number;
  /** What stands in the reg field where no operand does. */
  digit: number;
  immediateBytes: number;
  /** The size of its operand in memory, by which EVEX scales a short displacement. 0 is a vector, and 0.5 half of one. */
  memoryBytes: number;
  /** Set where r/m must be a register. */
  needsRegister: boolean;
}

/** After the operands come `[prefix.][map.]opcode`, and then flags. `vex` is for AVX2 or mask registers alone. */
function parse(name: string, text: string): Form {
  const [operands, code, ...flags] = text.split(' ');
  const parts = code.split('.');
  const opcode = parseInt(parts.pop() as string, 16);
  const numberAfter = (mark: string): number => Number(flags.find((flag) => flag[0] === mark)?.slice(1) ?? 0);
  return {
    name: name.split('_')[0],
    operands: operands.replace('-', ''),
    isVector: name[0] === 'v' || name[0] === 'k',
    isVexOnly: flags.includes('vex'),
    prefix: ['66', 'F3', 'F2'].indexOf(parts[0]) + 1,
    map: ['0F', '0F38', '0F3A'].indexOf(parts[parts.length - 1]) + 1,
    opcode,
    w: numberAfter('W'),
    digit: numberAfter('/'),
    immediateBytes: numberAfter('i'),
    memoryBytes: numberAfter('m'),
    needsRegister: flags.includes('register'),
  };
}

const TEXTS = {
  add: 'RM 03',
  sub: 'RM 2B',
  and: 'RM 23',
  or: 'RM 0B',
  cmp: 'RM 3B',
  imul: 'RM 0F.AF',
  add_constant: 'M 81 /0 i4 register',
  or_constant: 'M 81 /1 i4 register',
  and_constant: 'M 81 /4 i4 register',
  cmp_constant: 'M 81 /7 i4',
  imul_constant: 'RM 69 i4',
  mov_constant: 'M C7 /0 i4',
  shl: 'M C1 /4 i1 register',
  shr: 'M C1 /5 i1 register',
  mov: 'RM 8B',
  mov_store: 'MR 89',
  lea: 'RM 8D',
  tzcnt: 'RM F3.0F.BC',
  cmovb: 'RM 0F.42',
  cmovae: 'RM 0F.43',
  cmove: 'RM 0F.44',
  cmovne: 'RM 0F.45',
  cmovl: 'RM 0F.4C',
  cmovge: 'RM 0F.4D',
  movsxd: 'RM 63 W1',
  imul_64: 'RM 0F.AF W1',
  sar_64: 'M C1 W1 /7 i1 register',
  add_64: 'M 81 W1 /0 i4',
  and_64: 'M 81 W1 /4 i4',
  mov_64: 'RM 8B W1',
  mov_store64: 'MR 89 W1',
  prefetcht1: 'M 0F.18 /2',
  call: 'M FF /2',
  ret: '- C3',
  cpuid: '- 0F.A2',
  xgetbv: '- 0F.01 /2',

  vzeroupper: '- 0F.77 vex',
  vmovups: 'RM 0F.10',
  vmovups_store: 'MR 0F.11',
  vmovss: 'RM F3.0F.10 m4',
  vmovss_store: 'MR F3.0F.11 m4',
  vmovsd: 'RM F2.0F.10 W1 m8',
  vmovsd_store: 'MR F2.0F.11 W1 m8',
  vmovd: 'RM 66.0F.6E m4',
  vmovd_out: 'MR 66.0F.7E m4',
  vmaskmovps: 'RVM 66.0F38.2C vex',
  vmaskmovps_store: 'MVR 66.0F38.2E vex',
  vbroadcastss: 'RM 66.0F38.18 m4',
  vinsertps: 'RVM 66.0F3A.21 i1 m4',
  vextractps: 'MR 66.0F3A.17 i1 m4',
  vextractf32x4: 'MR 66.0F3A.19 i1 m16',

  vaddps: 'RVM 0F.58',
  vsubps: 'RVM 0F.5C',
  vmulps: 'RVM 0F.59',
  vdivps: 'RVM 0F.5E',
  vminps: 'RVM 0F.5D',
  vmaxps: 'RVM 0F.5F',
  vsqrtps: 'RM 0F.51',
  vrndscaleps: 'RM 66.0F3A.08 i1',
  vfmadd213ps: 'RVM 66.0F38.A8',
  vfmadd231ps: 'RVM 66.0F38.B8',
  vcmpps: 'RVM 0F.C2 i1',
  vandps: 'RVM 0F.54',
  vandnps: 'RVM 0F.55',
  vorps: 'RVM 0F.56',
  vxorps: 'RVM 0F.57',

  vaddpd: 'RVM 66.0F.58 W1',
  vsubpd: 'RVM 66.0F.5C W1',
  vmulpd: 'RVM 66.0F.59 W1',
  vdivpd: 'RVM 66.0F.5E W1',
  vminpd: 'RVM 66.0F.5D W1',
  vmaxpd: 'RVM 66.0F.5F W1',
  vrndscalepd: 'RM 66.0F3A.09 W1 i1',

  vpaddd: 'RVM 66.0F.FE',
  vpsubd: 'RVM 66.0F.FA',
  vpmulld: 'RVM 66.0F38.40',
  vpmaddwd: 'RVM 66.0F.F5',
  vpdpbusd: 'RVM 66.0F38.50',
  vpminsd: 'RVM 66.0F38.39',
  vpmaxsd: 'RVM 66.0F38.3D',
  vpabsd: 'RM 66.0F38.1E',
  vpslld: 'VM 66.0F.72 /6 i1 register',
  vpsrad: 'VM 66.0F.72 /4 i1 register',
  vpcmpeqd: 'RVM 66.0F.76',
  vpcmpgtd: 'RVM 66.0F.66',

  vcvtdq2ps: 'RM 0F.5B',
  vcvttps2dq: 'RM F3.0F.5B',
  vcvtph2ps: 'RM 66.0F38.13 m0.5',
  vcvtps2pd: 'RM 0F.5A m0.5',
  vcvtdq2pd: 'RM F3.0F.E6 m0.5',
  vcvtpd2ps: 'RM 66.0F.5A W1',
  vcvttpd2dq: 'RM 66.0F.E6 W1',

  vunpcklps: 'RVM 0F.14',
  vunpckhps: 'RVM 0F.15',
  vshufps: 'RVM 0F.C6 i1',
  vpermps: 'RVM 66.0F38.16',
  vpermt2ps: 'RVM 66.0F38.7F',
  vperm2f128: 'RVM 66.0F3A.06 i1 vex',
  vblendps: 'RVM 66.0F3A.0C i1 vex',
  vblendvps: 'RVM 66.0F3A.4A i1 vex',
  vblendmps: 'RVM 66.0F38.65',
  vmovmskps: 'RM 0F.50 vex register',

  kmovw: 'RM 0F.90 vex',
  kmovw_store: 'MR 0F.91 vex',
  kmovw_in: 'RM 0F.92 vex register',
  kmovw_out: 'RM 0F.93 vex register',
  kandw: 'RVM 0F.41 vex register',
  korw: 'RVM 0F.45 vex register',
  kxorw: 'RVM 0F.47 vex register',
};

/** By mnemonic. What follows an underscore tells the forms of one apart. */
export const forms = Object.fromEntries(
  Object.entries(TEXTS).map(([name, text]) => [name, parse(name, text)]),
) as Record<keyof typeof TEXTS, Form>;
