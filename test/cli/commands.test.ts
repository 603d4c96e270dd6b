import {spawnSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {unzipSync} from 'fflate';
import {dump, parse} from 'npyjs';
import {PNG} from 'pngjs';
import * as tf from 'tenonjs';
import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import {artifacts, floats, node, placeholder, wave} from '../graph/build.js';
import {ensureBuilt, ROOT} from '../support/built.js';
import {expectClose} from '../support/closeness.js';

let folder: string;
const write = (name: string, body: any) => writeFileSync(join(folder, name), body);
const read = (name: string) => readFileSync(join(folder, name));

function writeModel(name: string, {modelTopology, weightSpecs, weightData}, length?: number) {
  mkdirSync(join(folder, name));
  write(
    `${name}/model.json`,
    JSON.stringify({modelTopology, weightsManifest: [{paths: ['w.bin'], weights: weightSpecs}]}),
  );
  write(`${name}/w.bin`, Buffer.from(weightData).subarray(0, length));
}

function tenon(line: string) {
  const {status, stdout, stderr} = spawnSync(
    process.execPath,
    [join(ROOT, 'dist/node/cli.cjs'), ...line.split(' ')],
    {cwd: folder, encoding: 'utf8'},
  );
  return {status, stdout, stderr};
}

function json(line: string) {
  const {status, stdout, stderr} = tenon(`${line} --json`);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

beforeAll(() => {
  ensureBuilt();
  folder = mkdtempSync(join(tmpdir(), 'tenon-'));
  const pair = artifacts(
    [
      placeholder('a', 'float32', [-1, 2]),
      placeholder('b', 'int32', []),
      node('scaled', 'Mul', ['a', 'w']),
      node('negated', 'Neg', ['b']),
    ],
    {w: floats([2, 3])},
  );
  writeModel('pair', pair);
  writeModel('short', pair, 5);
  writeModel(
    'strange',
    artifacts([placeholder('x'), node('\x1b[2Jy', 'Beta', ['x']), node('z', 'Alpha', ['\x1b[2Jy'])]),
  );
  writeModel(
    'images',
    artifacts([
      ...Object.entries({rgb: [-1, 1, 1, 3], planar: [1, 3, -1, -1], grey: [1, 1, 1, 1]}).flatMap(
        ([name, shape]) => [placeholder(name, 'float32', shape), node(`${name}/out`, 'Identity', [name])],
      ),
    ]),
  );
  writeModel(
    'conv',
    artifacts(
      [
        placeholder('x', 'float32', [1, 8, 8, 4]),
        node('conv', 'Conv2D', ['x', 'w'], {strides: [1, 1, 1, 1], padding: 'SAME'}),
        node('relu', 'Relu', ['conv']),
      ],
      {w: wave(3, 3, 4, 5)},
    ),
  );
  write('a.npy', Buffer.from(dump(Float64Array.of(1, 2, 3, 4), [2, 2])));
  write('b.json', '7');
  write('row.json', '[1, "NaN"]');
  write('wide.json', '[[1, 2, 3]]');
  write('notes.txt', 'hello');
  write(
    'two.png',
    PNG.sync.write(
      Object.assign(new PNG({width: 2, height: 1}), {data: Buffer.from([255, 0, 0, 255, 255, 255, 0, 255])}),
    ),
  );
});
afterAll(() => rmSync(folder, {recursive: true}));

describe('tenon run', () => {
  test('reads inputs by name and in order, and writes .npz', () => {
    const {outputs} = json('run pair --input b=b.json --input a.npy --backend cpu --output out.npz');
    expect(outputs).toEqual([
      {name: 'scaled', shape: [2, 2], dtype: 'float32', data: [2, 6, 6, 12]},
      {name: 'negated', shape: [], dtype: 'int32', data: [-7]},
    ]);
    expect(parse(unzipSync(read('out.npz'))['scaled.npy'].slice().buffer)).toMatchObject({
      shape: [2, 2],
      data: Float32Array.of(2, 6, 6, 12),
    });
  });

  test('keeps every output in a .npz whose names would collide', () => {
    const names = ['a/b', 'a_b', 'a\\b', 'c/d'];
    const nodes = names.map((name, index) => node(name, 'Add', ['x', `w${index}`]));
    const weights = Object.fromEntries(names.map((_, index) => [`w${index}`, floats([index])]));
    writeModel('clash', artifacts([placeholder('x', 'float32', []), ...nodes], weights));
    const {stderr} = tenon('run clash -i b.json -o clash.npz');
    const stored = Object.entries(unzipSync(read('clash.npz'))).map(([name, file]) => [
      name,
      parse(file.slice().buffer).data[0],
    ]);
    expect(Object.fromEntries(stored)).toEqual({'a_b_2.npy': 7, 'a_b.npy': 8, 'a_b_3.npy': 9, 'c_d.npy': 10});
    expect(stderr).toContain('a/b is stored as a_b_2');
  });

  test('adds a missing batch axis, keeps NaN in JSON, and says which input is noise', () => {
    const {status, stdout} = tenon('run pair/model.json -i row.json -o out.json');
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/for b: using seeded noise[^]*scaled +float32 \[1,2\] +2 NaN/),
    ]);
    expect(JSON.parse(`${read('out.json')}`).outputs[0].data).toEqual([2, 'NaN']);
  });

  test('uses the same noise each time, and writes .npy', () => {
    const {data} = json('run conv --range -1,1').outputs[0];
    tenon('run conv --range -1,1 -o out.npy');
    expect(new Set(data).size).toBeGreaterThan(50);
    expect([...(parse(new Uint8Array(read('out.npy')).buffer).data as Float32Array)]).toEqual(data);
  });

  test('fits an image to each input', () => {
    const [rgb, planar, grey] = json('run images -i two.png -i two.png -i two.png --range -1,1').outputs;
    expectClose(rgb.data, [1, 0, -1]);
    expect(planar.shape).toEqual([1, 3, 1, 2]);
    expectClose(planar.data, [1, 1, -1, 1, -1, -1]);
    expectClose(grey.data, [2 * (0.299 + 0.587 / 2) - 1]);
  });
});

test('tenon inspect gives inputs, outputs, ops, parameters and bytes', () => {
  expect(json('inspect pair')).toEqual({
    format: 'graph',
    inputs: [
      {name: 'a', shape: [-1, 2], dtype: 'float32'},
      {name: 'b', shape: [], dtype: 'int32'},
    ],
    outputs: [{name: 'scaled'}, {name: 'negated'}],
    ops: {Placeholder: 2, Const: 1, Mul: 1, Neg: 1},
    unsupportedOps: [],
    parameters: 2,
    bytes: 8,
  });
});

test('the commands take a layers model', async () => {
  const dense = tf.layers.dense({units: 1, name: 'total', weights: [tf.ones([2, 1]), tf.tensor([10])]});
  await tf
    .sequential({layers: [tf.layers.flatten({inputShape: [1, 2], name: 'flat'}), dense]})
    .save(join(folder, 'layers'));
  write('rows.json', '[[[1, 2]], [[3, 4]]]');
  expect(json('run layers -i rows.json').outputs).toMatchObject([{name: 'total', data: [13, 17]}]);
  expect(json('inspect layers')).toMatchObject({
    format: 'layers',
    ops: {Flatten: 1, Dense: 1},
    parameters: 3,
    bytes: 12,
  });
  expect(json('bench layers --runs 1 --profile')).toMatchObject({flops: 4, steps: [{nodes: ['total']}]});
});

test('tenon bench gives times, work and each fused step with its nodes', () => {
  const report = json('bench conv --runs 5 --threads 1 --profile');
  expect(report).toMatchObject({backend: 'wasm', threads: 1, runs: 5, flops: 2 * 8 * 8 * 3 * 3 * 4 * 5});
  expect(report.p95Ms).toBeGreaterThanOrEqual(report.medianMs);
  expect(report.steps).toMatchObject([
    {kernels: ['Conv2D', 'Relu'], nodes: ['conv', 'relu'], shape: [1, 8, 8, 5]},
  ]);
});

test.each([
  ['run gone', /gone/],
  ['run short', /w\.bin/],
  ['run strange', /not supported: Alpha, Beta/],
  ['inspect strange', /not supported: Alpha, Beta/],
  ['run pair -i wide.json', /'a' must have the shape \[-1,2\], but has \[1,3\]/],
  ['run pair -i gone.npy', /gone\.npy.*no such file/],
  ['run pair -i notes.txt', /notes\.txt.*not a \.npy/],
  ['run pair -i c=b.json', /no input 'c'/],
  ['run pair -i two.png', /image does not fit/],
  ['run pair -o both.npy', /both\.npy.*\.npz/],
  ['run pair -o gone/out.json', /cannot write gone\/out\.json/],
  ['run pair --backend abacus', /abacus/],
  ['bench pair --threads 0', /--threads/],
])('tenon %s fails in one line', (line, message) => {
  const before = readdirSync(folder);
  const {status, stdout, stderr} = tenon(line);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^[^\n]*\n$/)]);
  expect(stderr).toMatch(message);
  expect(stdout).not.toContain('\x1b');
  expect(readdirSync(folder)).toEqual(before);
});
