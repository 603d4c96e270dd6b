import {once} from 'node:events';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import fc from 'fast-check';
import * as data from 'tenonjs/data';
import {expect, it, onTestFinished, vi} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';

const tfjs = await loadTfjs();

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
    'a repeated header': CLEAN.replace('Bo', 'name,size,count\nBo'),
    'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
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
      expect(await dataset([`x${delimiter}y`, ...lines].join('\n'), {}, 5).toArray()).toEqual(rows);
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
  const warn = vi.spyOn(console, 'warn').mockReturnValue();
  onTestFinished(() => warn.mockRestore());
  await dataset('id,size\n1,2\n2,3\nTotal,5').repeat(2).toArray();
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/line 4: the column 'id' .* 'Total'/)]]);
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
  const lines = new data.TextLineDataset(new data.FileDataSource(new Blob(['a\r\n\nb\n'])));
  expect(await lines.toArray()).toEqual(['a', '', 'b']);
});
