import {once} from 'node:events';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import fc from 'fast-check';
import * as data from 'tenonjs/data';
import {beforeEach, expect, it, onTestFinished, vi} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';

const tfjs = await loadTfjs();

let warnings: string[];
beforeEach(() => {
  warnings = [];
  const warn = vi.spyOn(console, 'warn').mockImplementation((text) => warnings.push(text));
  return () => warn.mockRestore();
});

const dataset = (file: string | Buffer, config = {}, chunkSize?: number, lib = data) =>
  new lib.CSVDataset(new lib.FileDataSource(new Uint8Array(Buffer.from(file)), {chunkSize}), config);

const CLEAN = 'name,size,count\nÅsa,1.5,3\nBo,-0.25,1200\n';
const ROWS = [
  {name: 'Åsa', size: 1.5, count: 3},
  {name: 'Bo', size: -0.25, count: 1200},
];
const SEMICOLONS = CLEAN.replaceAll(',', ';');

it.each(
  Object.entries({
    'nothing odd': CLEAN,
    'a byte order mark': `\ufeff${CLEAN}`,
    CRLF: CLEAN.replaceAll('\n', '\r\n'),
    CR: CLEAN.replaceAll('\n', '\r'),
    'mixed line ends': CLEAN.replace('\n', '\r\n').replace('3\n', '3\r'),
    'quotes and spaces': CLEAN.replace(/[^,\n]+/g, ' "$&" '),
    'a title above semicolons': `Sizes\n${SEMICOLONS}`,
    'no last line break': CLEAN.trim(),
    semicolons: SEMICOLONS,
    tabs: CLEAN.replaceAll(',', '\t'),
    bars: CLEAN.replaceAll(',', '|'),
    'decimal commas': SEMICOLONS.replaceAll('.', ','),
    'decimal commas and groups': SEMICOLONS.replaceAll('.', ',').replace('1200', '1.200'),
    'a line that names the delimiter': `sep=;\n${SEMICOLONS}`,
    quotes: CLEAN.replace(/[^,\n]+/g, '"$&"'),
    'spaces after commas': CLEAN.replaceAll(',', ', '),
    'empty rows': `\n${CLEAN.replaceAll('\n', '\n\n,,\n')}`,
    'empty columns at the end': CLEAN.replaceAll('\n', ',,\n'),
    'a title': `Sizes\n${CLEAN}`,
    'a padded title': `Sizes,,\n,,\n${CLEAN}`,
    'notes with commas': `Sizes, by name\nExported on May 2, 2024\n\n${SEMICOLONS}`,
    'a typographic minus and wide digits': CLEAN.replace('-', '−').replace('1.5', '１．５'),
    'thousands among commas': CLEAN.replace('1200', '"1,200.0"'),
    'thousands among tabs': CLEAN.replaceAll(',', '\t').replace('1200', '1,200'),
    'a repeated header': CLEAN.replace('Bo', 'name,size,count\nBo'),
    'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
    'Windows-1252': Buffer.from(CLEAN, 'latin1'),
  }),
)('reads a file with %s, wherever its chunks end', async (_, file) => {
  for (const chunkSize of [undefined, 1, 7])
    expect(await dataset(file, {}, chunkSize).toArray()).toEqual(ROWS);
});

it('reads back any quoted text', async () => {
  const cell = fc.string({unit: fc.constantFrom('a', '你', '"', ',', ';', '\n', ' ', '\t'), minLength: 1});
  const holds = fc.asyncProperty(
    fc.array(fc.record({x: cell, y: cell})),
    fc.constantFrom(',', ';', '\t'),
    async (rows, delimiter) => {
      const lines = rows.map(({x, y}) =>
        [x, y].map((text) => `"${text.replaceAll('"', '""')}"`).join(delimiter),
      );
      expect(
        await dataset([`x${delimiter}y`, ...lines].join('\n'), {}, rows.length % 2 ? 5 : 99).toArray(),
      ).toEqual(rows);
    },
  );
  await fc.assert(holds, {seed: 1, numRuns: 100});
});

it.each([
  ['a,b\n1,x\n,1e3\n"4,5",true', {}],
  [
    'a,b,c\n1,true,3\n2.7,0,4\n,,5',
    {columnConfigs: {a: {dtype: 'int32', default: 5}, b: {dtype: 'bool'}, c: {isLabel: true}}},
  ],
  ['a,b\n1,2', {columnNames: ['x', 'y']}],
  ['1,2\n3,4', {columnNames: ['x', 'y'], hasHeader: false}],
  ['a,b\n1,2', {columnConfigs: {b: {}}, configuredColumnsOnly: true}],
  ['a, b\n1, 2', {columnConfigs: {' b': {isLabel: true}}}],
  ['a  b\n1   2', {delimWhitespace: true}],
  ['a:b\n1:2', {delimiter: ':'}],
  [',a\n0,5\n1,6', {}],
  ['a\n1\nx;y\n2', {}],
  ['0,1\n1,0\n0,1\n0,1\n1,0\n', {}],
  ['0,1\n1,0\n0,1', {columnConfigs: {0: {dtype: 'int32'}, 1: {isLabel: true}}}],
  ['word\nthe\nword\nis', {}],
  ['a,b\na,b\n1.200.300,x', {}],
  ['yes,no\nno,yes\nyes,no', {}],
  ['genres\nAction|Comedy\nDrama|War\nCrime|Noir\n', {}],
  ['genres\nAction;Comedy\n300;War\nCrime;Noir\n', {}],
  ['ids\n1|2\n3|4', {}],
  ['size (w;h)\n1\n2', {}],
  ['a|b\n1|2', {columnConfigs: {'a|b': {}}}],
  ['a,b;c;d\nx,y;z;w', {}],
  ['a,\n1,2\n3,4', {}],
  ['version,size\n1.200.300,1.500\n2.100.000,2.250', {}],
  ['version\tsize\n1.200.300\t1.500', {delimiter: '\t'}],
  ['address;size\n192.168.100.200;1.500', {delimiter: ';'}],
  ['labels\tsize\n1,2\t0.5\n3\t1.5', {delimiter: '\t'}],
  ['labels;size\n1,2;5\n1,2,3;6', {delimiter: ';'}],
  ['a,b\r\n1,x\ry\r\n2,z\r\n', {}],
  ['a,b,c\r\n1,x\ry,2\r\n3,"u\rv",4\r\n', {}],
  ['a\r\nx\ry\r\n', {}],
  ['a b\n"x y"   2', {delimWhitespace: true}],
])('reads %j with %j as TensorFlow.js does', async (file, config) => {
  const [ours, theirs] = [data, tfjs.data].map((lib) => dataset(file, config, undefined, lib));
  expect(await ours.columnNames()).toEqual(await theirs.columnNames());
  expect(await ours.toArray()).toStrictEqual(await theirs.toArray());
});

it.each([
  ['a,b\n1,2\n3\n4,5', {}, 'line 3: the row has 1 cells, but the table has 2 columns'],
  ['a,b\nx,1,2\ny,3,4', {}, 'line 2: the row has 3 cells, but the table has 2 columns'],
  ['a,b\n1,2\n"3,4\n5,6', {}, 'line 3: a quote is opened and never closed'],
  ['a;b\n1,234;2', {}, "line 2: in the column 'a', '1,234' may have a decimal comma"],
  ['a,b\nNA,2', {columnConfigs: {a: {dtype: 'float32'}}}, "line 2: in the column 'a', 'NA' is not a number"],
  ['a,b\n1,', {columnConfigs: {b: {isLabel: true}}}, "line 2: in the column 'b', the cell is empty"],
  ['a,b\n1,2', {columnConfigs: {c: {}}}, "columnConfigs names 'c', but the columns are a, b"],
  ['a,a\n1,2', {}, "two columns are named 'a'"],
  ['<!DOCTYPE html>\n<p>Not found', {}, 'it is an HTML page'],
  ['PK\x03\x04\0\0', {}, 'it is not text'],
  ['', {}, 'it has no header'],
])('refuses %j with %j', (file, config, message) =>
  expect(dataset(file, config).toArray()).rejects.toThrow(message),
);

it('reads back any table of words and numbers that has a plain header', async () => {
  const cell = fc.constantFrom('a', 'b', '0', '1', '1.500', '1.200.300', 'a|b', 'a;b', '1;2', 'a\tb', 'a\rb');
  const holds = fc.asyncProperty(
    fc.constantFrom(['0', '1'], ['x', 'b', '1']),
    fc.array(fc.tuple(cell, cell, cell), {maxLength: 6}),
    async (header, rows) => {
      const table = [header, ...rows.map((row) => row.slice(0, header.length))];
      const file = table.map((row) => row.join()).join('\r\n');
      expect(await dataset(file).toArray()).toEqual(await dataset(file, {}, undefined, tfjs.data).toArray());
    },
  );
  await fc.assert(holds, {seed: 1, numRuns: 200});
});

it.each([
  ['genres\nAction|Comedy\nDrama|War', 2, /read as one column, but may be 2 columns from line 2/],
  ['Sizes\nname;size\nBo;1', 1, /read as 2 columns from line 2, under a title/],
  ['a,b\nx,y\na,b', 2, /line 3: the row repeats the header, and is kept/],
  ['a,b\n1,2\na,b', 1, /line 3: the row repeats the header, and is left out/],
  ['a,b\n1,2\n,\n3,4', 2, /line 3: a row whose cells are all empty is left out/],
])('says how it reads %j', async (file, count, message) => {
  expect(await dataset(file).toArray()).toHaveLength(count);
  expect(warnings).toEqual([expect.stringMatching(message)]);
});

it.each([
  ['a\n1\n""\n2', [1, undefined, 2]],
  ['a\tb\n"Yes", she said\t1\n5" disk\t2', ['"Yes", she said', '5" disk']],
  ['a,b\n5" disk,1\n"x\ny",2\n3" disk,3\n"z",4', ['5" disk', 'x\ny', '3" disk', 'z']],
  ['a,b\r"x\ny",1\rz,2', ['x\ny', 'z']],
  ['a;b\n1.200.300;1\n2.500;2', [1200300, 2500]],
  [Buffer.from('a\n\x80 5\nit\x92s', 'latin1'), ['€ 5', 'it’s']],
  [Buffer.concat([Buffer.from('a\né\n'), Buffer.from('é', 'latin1')]), ['é', 'é']],
  [Buffer.from('\ufeffa\n上😀\n不', 'utf16le'), ['上😀', '不']],
])('reads the first column of sample %#', async (file, values) => {
  for (const chunkSize of [undefined, 3])
    expect((await dataset(file, {}, chunkSize).toArray()).map(({a}: any) => a)).toEqual(values);
});

it('reads an ambiguous number as it is told', async () => {
  const read = (decimalSeparator: string) => dataset('a;b\n1,234;2', {decimalSeparator}).toArray();
  expect([await read(','), await read('.')]).toEqual([[{a: 1.234, b: 2}], [{a: 1234, b: 2}]]);
});

it("reads a bookkeeper's negatives where a column must hold numbers", async () => {
  const rows = await dataset('a,b\n(5),(5)\n2.5-,x', {columnConfigs: {a: {dtype: 'float32'}}}).toArray();
  expect(rows).toEqual([
    {a: -5, b: '(5)'},
    {a: -2.5, b: 'x'},
  ]);
});

it('warns once of text in a column of numbers', async () => {
  await dataset('id,size\n1,2\n2,3\nTotal,5').repeat(2).toArray();
  expect(warnings).toEqual([expect.stringMatching(/line 4: the column 'id' .* 'Total'/)]);
});

it('reads a path or a file URL', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'tenon-'));
  onTestFinished(() => rmSync(folder, {recursive: true}));
  const path = join(folder, 'sizes.csv');
  writeFileSync(path, CLEAN);
  for (const source of [path, `file://${path}`])
    expect(await data.csv(source).repeat(2).toArray()).toEqual([...ROWS, ...ROWS]);
  await expect(data.csv(`${path}x`).toArray()).rejects.toThrow(/no such file.*sizes\.csvx/);
});

it('reads the start of a download that never ends, and then hangs up', async () => {
  const server = createServer((request, response) => {
    if (request.url !== '/endless.csv') return response.writeHead(404).end();
    response.on('close', () => server.emit('hangup')).write(`a,b\n${'1,2\n'.repeat(1000)}`);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as any).port}`;
  const [rows] = await Promise.all([
    data
      .csv(new Request(`${origin}/endless.csv`))
      .take(1)
      .toArray(),
    once(server, 'hangup'),
  ]);
  expect(rows).toEqual([{a: 1, b: 2}]);
  await expect(data.csv(`${origin}/other.csv`).toArray()).rejects.toThrow(
    'other.csv cannot be fetched: the server answers 404',
  );
});

it('gives the lines of a text, empty ones too', async () => {
  const lines = new data.TextLineDataset(new data.FileDataSource(new Blob(['a\r\n\nb\rc\n'])));
  expect(await lines.toArray()).toEqual(['a', '', 'b\rc']);
});
