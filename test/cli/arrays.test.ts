import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import 'tenonjs';
import {afterAll, expect, test} from 'vitest';
import {readInput} from '../../src/cli/input-files.js';
import {writeNpy} from '../../src/cli/npy.js';

const FILES = JSON.parse(readFileSync(new URL('fixtures/arrays.json', import.meta.url), 'utf8'));
const file = (name: string) => Buffer.from(FILES[name], 'base64');
const edited = (from: string, to: string) =>
  Buffer.from(file('<f4').toString('latin1').replace(from, to), 'latin1');
const folder = mkdtempSync(join(tmpdir(), 'tenon-'));
afterAll(() => rmSync(folder, {recursive: true}));

function read(bytes: Uint8Array, dtype: any) {
  writeFileSync(join(folder, 'x.npy'), bytes);
  return readInput(join(folder, 'x.npy'), {name: 'x', dtype, range: [0, 1]});
}

const NUMBERS = [0, 1, 2, 3, 4, 100];
const TEXTS = ['', 'a', 'b\0c', 'dé', '😀', 'last'];
const COMPLEX = NUMBERS.flatMap((value) => [value, 1]);

test.each([
  ...Object.keys(FILES)
    .filter((name) => /^([<>][iuf]\d|fortran|version \d)$/.test(name))
    .flatMap((name) => ['float32', 'int32'].map((dtype) => [name, dtype, [2, 3], NUMBERS])),
  ...['<c8', '>c8', '<c16', '>c16'].map((name) => [name, 'complex64', [2, 3], COMPLEX]),
  ...['<U', '>U', 'fortran U', 'S'].map((name) => [name, 'string', [2, 3], TEXTS]),
  ['bool', 'bool', [2, 3], [0, 0, 1, 1, 1, 1]],
  ['<f4', 'bool', [2, 3], [0, 1, 1, 1, 1, 1]],
  ['scalar', 'float32', [], [2.5]],
  ['empty', 'float32', [0, 3], []],
] as any[])('a .npy of %s reads as %s', async (name, dtype, shape, values) => {
  const tensor = await read(file(name), dtype);
  expect([tensor.dtype, tensor.shape, [...tensor.dataSync()]]).toEqual([dtype, shape, values]);
});

test.each([
  [file('<U'), 'float32', 'it holds string values, but the input takes float32'],
  [file('<f4'), 'string', 'it holds real values'],
  [file('<c8'), 'float32', 'it holds complex64 values'],
  [file('large'), 'int32', 'it holds 2147483648, but the input takes int32'],
  [file('scalar'), 'int32', 'it holds 2.5'],
  [file('objects'), 'string', 'it holds Python objects'],
  [file('records'), 'float32', 'it holds records'],
  [file('dates'), 'int32', "it holds '<M8[s]'"],
  [file('long'), 'float32', "it holds '<f16'"],
  [file('<f4').subarray(0, -1), 'float32', 'takes 24 bytes, but it has 23'],
  [edited('(2, 3), }         ', '(2000000000, 3), }'), 'float32', 'takes 24000000000 bytes, but it has 24'],
  [edited('<f4', '<U0'), 'string', "it holds '<U0'"],
  [edited('NUMPY\x01', 'NUMPY\x04'), 'float32', 'version 4'],
  [Buffer.from('PK\x03\x04'), 'float32', 'Unzip a .npz'],
])('a .npy that does not suit is refused: %#', (bytes, dtype, message) =>
  expect(read(bytes, dtype)).rejects.toThrow(message),
);

test.each([
  ['<f4', 'float32', Float32Array.from(NUMBERS)],
  ['<i4', 'int32', Int32Array.from(NUMBERS)],
  ['bool', 'bool', Uint8Array.of(0, 0, 1, 1, 1, 1)],
  ['<c8', 'complex64', Float32Array.from(COMPLEX)],
  ['<U', 'string', TEXTS],
] as any[])('%s is written as NumPy writes it', (name, dtype, data) => {
  const tidied = (bytes: Uint8Array) =>
    Buffer.from(bytes)
      .toString('latin1', 10)
      .replace(/,? *([)}]) */g, '$1');
  expect(tidied(writeNpy({shape: [2, 3], dtype, data}))).toBe(tidied(file(name)));
});
