import {mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {gzipSync} from 'node:zlib';
import {zipSync} from 'fflate';
import * as tf from 'tenonjs';
import {afterAll, expect, onTestFinished, test, vi} from 'vitest';
import {
  encode,
  type Field,
  floats,
  type Graph,
  longs,
  type Model,
  node,
  onnxFile,
  tensorFields,
  type Value,
} from './build.js';
import {runEveryWay} from './running.js';

const root = mkdtempSync(join(tmpdir(), 'tenon-onnx-'));
const folder = join(root, 'model');
mkdirSync(folder);
afterAll(() => rmSync(root, {recursive: true}));

function write(name: string, bytes: Uint8Array | string): string {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

const model = (more: Partial<Model>) =>
  onnxFile({
    inputs: {x: {}},
    outputs: ['y'],
    nodes: [node('Add', 'x w', 'y')],
    weights: {w: floats(1)},
    ...more,
  });
const withWeight = (w: Partial<Value>) => model({weights: {w: {type: 'float32', shape: [2], ...w}}});
const withData = (location: string, more = {}) => withWeight({external: {location, ...more}});
const bytes = (text: string) => Buffer.from(text, 'latin1');
const sparse = (indices: Value, shape: number[]): Field => [
  15,
  [
    [1, tensorFields('w', floats([5, 7]))],
    [2, tensorFields('', indices)],
    ...shape.map((length): Field => [3, length]),
  ],
];

const POINTER = 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n';
const PAGE = '<!DOCTYPE html><html></html>';

function nest(depth: number): Graph {
  const leaf = {outputs: ['z'], nodes: [node('Neg', 'x', 'z')]};
  return depth === 0
    ? leaf
    : {outputs: ['y'], nodes: [node('If', 'x', 'y', {then_branch: nest(depth - 1), else_branch: leaf})]};
}

const doubling = Array.from({length: 40}, (_, level) => {
  const inner = level > 0 ? `local.F${level - 1}` : 'Neg';
  return {
    op: `local.F${level}`,
    inputs: ['a'],
    outputs: ['c'],
    nodes: [node(inner, 'a', 'b'), node(inner, 'b', 'c')],
  };
});

write('short.data', new Uint8Array(6));
write('pointer.data', POINTER);
write('../secret.data', new Uint8Array(Float32Array.of(1, 2).buffer));

test.each<[string, () => Uint8Array | string, RegExp]>([
  ['half a file', () => model({}).subarray(0, 30), /bad\.onnx: the file is truncated/],
  ['an empty file', () => '', /bad\.onnx is empty/],
  ['zeros', () => new Uint8Array(99), /truncated or damaged/],
  ['a Git LFS pointer', () => POINTER, /bad\.onnx is a Git LFS pointer/],
  ['a page', () => PAGE, /bad\.onnx is an HTML page/],
  ['a missing data file', () => withData('gone.data'), /data file gone\.data cannot be read.*does not exist/],
  ['a short data file', () => withData('short.data'), /short\.data is truncated.*6 bytes.*from 0 to 8/],
  ['a pointer for a data file', () => withData('pointer.data'), /pointer\.data is a Git LFS pointer/],
  ['a negative offset', () => withData('short.data', {offset: -4}), /lies from -4/],
  ['a path that goes up', () => withData('../secret.data'), /\.\.\/secret\.data, outside its folder/],
  ['a path from the root', () => withData(join(root, 'secret.data')), /outside its folder/],
  [
    'a cycle',
    () => model({nodes: [node('Add', 'x b', 'a'), node('Neg', 'a', 'b'), node('Neg', 'b', 'y')]}),
    /cycle through the node '[ab]'/,
  ],
  [
    'a cycle through a branch',
    () =>
      model({nodes: [node('If', 'x', 'y', {then_branch: {outputs: ['z'], nodes: [node('Neg', 'y', 'z')]}})]}),
    /cycle/,
  ],
  [
    'a function that calls itself',
    () =>
      model({
        functions: [{...doubling[0], nodes: [node('local.F0', 'a', 'c')]}],
        nodes: [node('local.F0', 'x', 'y')],
      }),
    /cycle: 'F0' calls itself/,
  ],
  [
    'functions that double',
    () => model({functions: doubling, nodes: [node('local.F39', 'x', 'y')]}),
    /expand to more than/,
  ],
  ['deep nesting', () => model(nest(40)), /nested more than 100 deep/],
  ['a value that nothing makes', () => model({weights: {}}), /reads 'w', which is not in the graph/],
  [
    'a value made twice',
    () => model({nodes: [node('Neg', 'x', 'y'), node('Abs', 'x', 'y')]}),
    /'y' is made twice/,
  ],
  [
    'a shape beyond the bytes',
    () => withWeight({shape: [1e5, 1e5], values: [1, 2]}),
    /needs 40000000000 bytes, but the file has 8/,
  ],
  [
    'a shape with no values',
    () => withWeight({type: 'int64', shape: [1e9]}),
    /needs 1000000000 values, but the file has 0/,
  ],
  ['negative lengths', () => withWeight({shape: [-1, -2], values: [1, 2]}), /none negative/],
  [
    'a huge sparse tensor',
    () => model({weights: {}, fields: [sparse(longs([0, 1]), [2e9])]}),
    /2000000000 values in its weights/,
  ],
  [
    'a sparse index outside',
    () => model({weights: {}, fields: [sparse(longs([0, 3]), [3])]}),
    /indices of the sparse tensor/,
  ],
  ['an old opset', () => model({opset: 6}), /opset 6, and only 7 to 26/],
  ['a future opset', () => model({opset: 99}), /opset 99/],
  [
    'a sequence for an input',
    () =>
      model({
        fields: [
          [
            11,
            [
              [1, 's'],
              [2, [[4, []]]],
            ],
          ],
        ],
      }),
    /'s' is of the kind sequence/,
  ],
  [
    'unsupported ops in a branch',
    () =>
      model({
        nodes: [
          node('Hop', 'x', 'a'),
          node('If', 'a', 'y', {then_branch: {outputs: ['z'], nodes: [node('Skip', 'x', 'z')]}}),
        ],
      }),
    /ai\.onnx\.Hop, ai\.onnx\.Skip\./,
  ],
  ['.ort', () => bytes('\x14\0\0\0ORTM\0\0'), /ONNX Runtime's own format/],
  ['GGUF', () => bytes('GGUF\x03\0\0\0'), /GGUF/],
  ['safetensors', () => bytes('\x08\x03\0\0\0\0\0\0{"w":{}}'), /safetensors/],
  ['PyTorch', () => zipSync({'archive/data.pkl': new Uint8Array(9)}), /PyTorch/],
  ['Keras', () => zipSync({'metadata.json': new Uint8Array(9)}), /Keras.*loadLayersModel/],
  ['HDF5', () => bytes('\x89HDF\r\n\x1a\n'), /HDF5.*loadLayersModel/],
  ['gzip', () => gzipSync(model({})), /gzip/],
  [
    'a SavedModel',
    () =>
      encode([
        [1, 1],
        [2, [[1, []]]],
      ]),
    /SavedModel/,
  ],
  [
    'a frozen graph',
    () =>
      encode([
        [
          1,
          [
            [1, 'input'],
            [2, 'Placeholder'],
          ],
        ],
      ]),
    /frozen TensorFlow graph/,
  ],
])('%s is refused with the cause, and leaves no tensor', async (_, make, message) => {
  const before = tf.memory().numTensors;
  await expect(tf.loadGraphModel(write('bad.onnx', make()))).rejects.toThrow(message);
  expect(tf.memory().numTensors).toBe(before);
});

test.each([
  '../a',
  'b/../../a',
  '%2e%2E/a',
  '.\t./a',
  '..\\a',
  '/a',
  '//other.test/a',
  'https://other.test/a',
  'C:\\a',
])('the data file %j is never fetched', async (location) => {
  const fetchFunc = vi.fn(async () => new Response(withData(location) as BodyInit));
  await expect(tf.loadGraphModel('https://example.test/m/a.onnx', {fetchFunc})).rejects.toThrow(
    'outside its folder',
  );
  expect(fetchFunc).toHaveBeenCalledOnce();
});

test('allowOutsideFolder lets a data file lie elsewhere', async () => {
  const [[y]] = await runEveryWay(
    write('far.onnx', withData('../secret.data')),
    {x: floats(10)},
    {allowOutsideFolder: true},
  );
  expect(y.values).toEqual([11, 12]);
});

test('a sparse weight is filled with zeros', async () => {
  const [[y]] = await runEveryWay(
    model({
      weights: {},
      fields: [
        sparse(
          longs([
            [0, 1],
            [1, 0],
          ]),
          [2, 2],
        ),
      ],
    }),
    {x: floats(0)},
  );
  expect(y.values).toEqual([0, 5, 7, 0]);
});

test('bytes with no data file, JSON and noise each say what is wrong', async () => {
  await expect(tf.loadGraphModel(withData('a.data'))).rejects.toThrow(/a\.data.*externalData/);
  await expect(tf.loadGraphModel(bytes('{"modelTopology": {}}'))).rejects.toThrow(/is JSON/);
  await expect(tf.loadGraphModel(bytes('noise'))).rejects.toThrow(/none of the formats.*\.onnx/);
});

test('loadLayersModel points to loadGraphModel', () =>
  expect(tf.loadLayersModel(write('good.onnx', model({})))).rejects.toThrow(/onnx.*loadGraphModel/));

test('saving is refused before anything is written', async () => {
  const opened = await tf.loadGraphModel(model({}));
  onTestFinished(() => opened.dispose());
  await expect(opened.save(join(root, 'saved'))).rejects.toThrow('cannot be saved');
  expect(readdirSync(root)).not.toContain('saved');
});
