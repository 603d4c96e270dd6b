// Every form, with registers and addresses that set each bit of its prefix, as binutils' disassembler reads it.
import {execFileSync, spawnSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {describe, expect, it} from 'vitest';
import {ALWAYS, BELOW, Encoder, EQUAL, LESS, NONE, ZEROING} from '../../src/codegen/x64/encoder.js';
import {forms} from '../../src/codegen/x64/forms.js';
import {Draw} from '../conformance/draw.js';

const noObjdump = !process.env.CI && !/x86-64/.test(`${spawnSync('objdump', ['--help']).stdout}`);

/**
 * The operands in Intel's manual: `d` and `q` are 32 and 64 bits, `v` a vector, `h` half of one, `x` 128 bits, `k` a
 * mask, `c` a comparison's result, `y` AVX2's fourth vector and `i` a constant. `/` allows memory, and `m` demands it.
 */
const SYNTAX = {
  'add sub and or cmp imul mov tzcnt cmovb cmovae cmove cmovne cmovl cmovge': 'd d/',
  'add_constant or_constant and_constant cmp_constant mov_constant shl shr': 'd/ i',
  imul_constant: 'd d/ i',
  mov_store: 'd/ d',
  lea: 'd m',
  movsxd: 'q d/',
  'imul_64 mov_64': 'q q/',
  'sar_64 add_64 and_64': 'q/ i',
  mov_store64: 'q/ q',
  call: 'q/',
  prefetcht1: 'm',
  'ret cpuid xgetbv vzeroupper': '',
  'vmovups vsqrtps vpabsd vcvtdq2ps vcvttps2dq': 'v v/',
  vmovups_store: 'm v',
  'vmovss vmovsd': 'x m',
  'vmovss_store vmovsd_store': 'm x',
  vmovd: 'x d/',
  vmovd_out: 'd/ x',
  vmaskmovps: 'v v m',
  vmaskmovps_store: 'm v v',
  vbroadcastss: 'v x/',
  vinsertps: 'x x x/ i',
  vextractps: 'd/ x i',
  vextractf32x4: 'x/ v i',
  'vaddps vsubps vmulps vdivps vminps vmaxps vfmadd213ps vfmadd231ps vandps vandnps vorps vxorps': 'v v v/',
  'vaddpd vsubpd vmulpd vdivpd vminpd vmaxpd vpaddd vpsubd vpmulld vpminsd vpmaxsd': 'v v v/',
  'vpmaddwd vpdpbusd vunpcklps vunpckhps vpermps vpermt2ps vblendmps': 'v v v/',
  'vrndscaleps vrndscalepd': 'v v/ i',
  'vpslld vpsrad': 'v v i',
  'vcmpps vpcmpeqd vpcmpgtd': 'c v v/',
  'vcvtps2pd vcvtdq2pd vcvtph2ps': 'v h/',
  'vcvtpd2ps vcvttpd2dq': 'h v/',
  'vshufps vperm2f128 vblendps': 'v v v/ i',
  vblendvps: 'v v v/ y',
  vmovmskps: 'd v',
  kmovw: 'k k/',
  kmovw_store: 'm k',
  kmovw_in: 'k d',
  kmovw_out: 'd k',
  'kandw korw kxorw': 'k k k',
};
const syntaxOf = Object.fromEntries(
  Object.entries(SYNTAX).flatMap(([names, text]) => names.split(' ').map((name) => [name, text])),
);

const QUADS = 'rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15'.split(' ');
const AVX2_NAMES = {vrndscaleps: 'vroundps', vrndscalepd: 'vroundpd', vextractf32x4: 'vextractf128'};
const MASKABLE = ['vmovups', 'vmovups_store', 'vbroadcastss', 'vblendmps'];
const hex = (value: number) => `0x${value.toString(16)}`;

function widthsOf(key: string, isEvex: boolean): number[] {
  if (/^k(and|x?or)/.test(key)) return [32];
  if (!/\bv\b/.test(syntaxOf[key])) return [16];
  return [16, 32, 64].slice(/vperm(ps|2)|extractf/.test(key) ? 1 : 0, isEvex ? 3 : 2);
}

/** Encodes one random instance of a form, and gives the text that it should have. */
function emitAny(encoder: Encoder, draw: Draw, key: string, hasEvex: boolean): string {
  const form = forms[key];
  const isEvex = hasEvex && !form.isVexOnly;
  const width = draw.pick(widthsOf(key, isEvex));
  const vector = (bytes: number) => (number: number) =>
    `${'xyz'[Math.max(0, Math.log2(bytes) - 4)]}mm${number}`;
  const vectors = isEvex ? 32 : 16;
  const masks = [8, (number: number) => `k${number}`];
  const files = {
    d: [16, (number: number) => (number < 8 ? QUADS[number].replace('r', 'e') : `r${number}d`)],
    q: [16, (number: number) => QUADS[number]],
    v: [vectors, vector(width)],
    h: [vectors, vector(width / 2)],
    x: [vectors, vector(16)],
    k: masks,
    c: isEvex ? masks : [vectors, vector(width)],
  };
  const fields = {R: 0, V: 0, M: 0 as any};
  let immediate = key === 'vcmpps' ? 2 : 0;
  const texts = syntaxOf[key]
    .split(' ')
    .filter(Boolean)
    .map((operand: string, index: number) => {
      if (operand === 'i')
        return hex((immediate = draw.int(2, form.immediateBytes === 4 ? 2 ** 31 - 1 : 255)));
      if (operand === 'y') return vector(width)((immediate = draw.int(0, 15) << 4) >> 4);
      if (operand === 'm' || (operand[1] === '/' && draw.chance())) {
        const [base, other] = [draw.int(0, 15), draw.pick([NONE, 0, 3, 5, 8, 12, 13])];
        const displacement = draw.pick([
          0,
          4,
          8,
          16,
          32,
          64,
          127,
          128,
          508,
          512,
          8128,
          8192,
          2 ** 30,
          -4,
          -64,
          -8256,
        ]);
        fields.M = {base, index: other, displacement};
        return `[${QUADS[base]}${other < 0 ? '' : `+${QUADS[other]}*1`}${displacement < 0 ? '-' : '+'}${hex(Math.abs(displacement))}]`;
      }
      const [count, nameOf] = files[operand[0]];
      return nameOf((fields[form.operands[index]] = draw.int(0, count - 1)));
    });
  const mask = isEvex && MASKABLE.includes(key) ? draw.int(0, 7) : 0;
  const zeroes = mask > 0 && key === 'vmovups';
  if (mask) texts[0] += `{k${mask}}${zeroes ? '{z}' : ''}`;
  encoder.emit(form, fields.R, fields.M, fields.V, immediate, width, mask | (zeroes ? ZEROING : 0));
  const name = key === 'vcmpps' ? 'vcmpleps' : (!isEvex && AVX2_NAMES[key]) || key.replace(/_.*/, '');
  return `${name} ${texts}`.trim();
}

function disassemble(bytes: ArrayLike<number>): string[] {
  const folder = mkdtempSync(join(tmpdir(), 'tenon-x64-'));
  try {
    writeFileSync(join(folder, 'code'), Uint8Array.from(bytes));
    const options = '-D -b binary -m i386:x86-64 -M intel --no-show-raw-insn code'.split(' ');
    return [...execFileSync('objdump', options, {cwd: folder, encoding: 'utf8'}).matchAll(/:\t(.*)/g)].map(
      ([, text]) =>
        text
          .replace(/\w+ PTR |\{e?vex\} |\+riz\*1/g, '')
          .replace(/\s+/g, ' ')
          .trim(),
    );
  } finally {
    rmSync(folder, {recursive: true});
  }
}

describe.skipIf(noObjdump)('the x64 encoder', () => {
  it.each([
    ['VEX', false],
    ['EVEX', true],
  ])('writes every form with %s as objdump reads it', (title, hasEvex) => {
    const encoder = new Encoder(hasEvex);
    const draw = new Draw(title);
    const expected = Object.keys(forms)
      .filter((key) => hasEvex || !['vpermt2ps', 'vblendmps'].includes(key))
      .flatMap((key) => Array.from({length: 40}, () => emitAny(encoder, draw, key, hasEvex)));
    expect(disassemble(encoder.bytes)).toEqual(expected);
  });

  it('reaches jumps and constants', () => {
    const encoder = new Encoder(true);
    const forward = [EQUAL, BELOW ^ 1, ALWAYS].map((condition) => encoder.jump(condition));
    encoder.align();
    forward.forEach((jump) => encoder.land(jump));
    encoder.emit(forms.kmovw, 1, encoder.constant([7]));
    encoder.emit(forms.vshufps, 1, encoder.constant(new Array(16).fill(9)), 2, 3, 64);
    encoder.jump(LESS, 32);
    const code = encoder.finish();
    const lines = disassemble(code.subarray(0, encoder.bytes.length)).filter(
      (line) => !line.startsWith('nop'),
    );
    expect(lines.map((line) => line.replace(/\[rip.*?\]/, 'constant'))).toEqual([
      'je 0x20',
      'jae 0x20',
      'jmp 0x20',
      'kmovw k1,constant # 0x40',
      'vshufps zmm1,zmm2,constant,0x3 # 0x80',
      'jl 0x20',
    ]);
    expect([code[0x40], code[0x80], code.length]).toEqual([7, 9, 0xc0]);
  });
});
