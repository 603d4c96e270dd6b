import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import * as tf from 'tenonjs';
import * as ort from 'tenonjs/onnxruntime';
import {afterAll, afterEach, beforeEach, describe, expect, it} from 'vitest';
import {requirePeer} from '../../peers/index.mjs';
import {floats, node, onnxFile, type Type} from '../formats/onnx/build.js';

const peer = requirePeer('onnxruntime-node');
const {InferenceSession, Tensor} = ort;
const folder = mkdtempSync(join(tmpdir(), 'tenon-ort-'));

const PAIR = onnxFile({
  inputs: {x: {shape: ['batch', 2]}},
  outputs: {sum: {shape: ['batch', 2]}, product: {shape: ['batch', 2]}},
  weights: {w: floats([10, 20])},
  nodes: [node('Add', 'x w', 'sum'), node('Mul', 'x w', 'product')],
});
const x = new Tensor('float32', [1, 2], [1, 2]);

const identity = (type: Type) =>
  onnxFile({inputs: {x: {type}}, outputs: {y: {type}}, nodes: [node('Identity', 'x', 'y')]});
const plain = ({type, dims, size, data, location}: any) => ({type, dims, size, data, location});

/** Opens a session for the length of a function. */
async function using<T>(args: unknown[], use: (session: ort.InferenceSession) => T, api: any = ort) {
  const session = await api.InferenceSession.create(...args);
  try {
    return await use(session);
  } finally {
    await session.release();
  }
}

const sumOf = async (session: ort.InferenceSession) => [...(await session.run({x})).sum.data];

let tensors: number;
beforeEach(() => void (tensors = tf.memory().numTensors));
afterEach(() => expect(tf.memory().numTensors).toBe(tensors));
afterAll(() => rmSync(folder, {recursive: true}));

it('exports what onnxruntime-node does, also as its default', () => {
  expect(Object.keys(ort.default).sort()).toEqual(Object.keys(peer).sort());
  expect(Object.keys(ort).sort()).toEqual([...Object.keys(peer), 'default'].sort());
});

describe('Tensor', () => {
  it('takes and refuses the arguments that ONNX Runtime does', () => {
    const types = ['float32', 'float16', 'int64', 'uint64', 'uint8', 'int8', 'bool', 'toString'];
    const arrays = [
      Float32Array,
      Float64Array,
      Uint8Array,
      Uint8ClampedArray,
      Int8Array,
      Uint16Array,
      BigInt64Array,
    ];
    const data = [[1, 0], [true, false], [], {}, ...arrays.map((kind) => new kind(2))];
    const calls = [undefined, [2], [1, 2], [3], [-2, -1], [0.5, 4], 2].flatMap((dims) => [
      ['string', ['a', 'b'], dims],
      [['a', 'b'], dims],
      ...data.flatMap((each) => [[each, dims], ...types.map((type) => [type, each, dims])]),
    ]);
    const outcome = (api: any, args: unknown[]) => {
      try {
        return plain(new api.Tensor(...args));
      } catch {
        return 'refused';
      }
    };
    // Tenon also takes clamped bytes for truth values.
    for (const args of calls.filter(
      ([type, values]) => !(type === 'bool' && values instanceof Uint8ClampedArray),
    ))
      expect(outcome(ort, args), `${args.map((each) => each?.constructor.name + each)}`).toEqual(
        outcome(peer, args),
      );
  });

  it('shares its array, can be copied by its own properties, and is empty once disposed', async () => {
    const data = Float32Array.of(1, 2);
    const tensor = new Tensor(data);
    expect(tensor.reshape([2, 1]).data).toBe(data);
    expect(await tensor.getData()).toBe(data);
    expect(structuredClone(tensor)).toMatchObject({type: 'float32', dims: [2], data, cpuData: data});
    tensor.dispose();
    expect(tensor.location).toBe('none');
    expect(() => tensor.data).toThrow('disposed');
  });

  it('reads pixels in any order, layout and range', async () => {
    const image = {
      data: Uint8ClampedArray.of(10, 20, 30, 40, 51, 102, 255, 0),
      width: 2,
      height: 1,
    } as ImageData;
    const read = async (options?: object) => {
      const {dims, data} = await Tensor.fromImage(image, options);
      return [dims, data];
    };
    expect(await read()).toEqual([
      [1, 3, 1, 2],
      Float32Array.from([10, 51, 20, 102, 30, 255], (byte) => byte / 255),
    ]);
    expect(
      await read({tensorFormat: 'BGR', tensorLayout: 'NHWC', norm: {bias: -10, mean: [1, 2, 5]}}),
    ).toEqual([[1, 1, 2, 3], Float32Array.of(4, 5, 0, 49, 46, 41)]);
  });
});

describe('InferenceSession', () => {
  it('describes and runs a model as ONNX Runtime does', async () => {
    const observe = async (session: ort.InferenceSession) => {
      const {inputNames, outputNames, inputMetadata, outputMetadata} = session;
      const calls = [[], [{logSeverityLevel: 3}], [['product']], [{sum: null}, {}]];
      const results = [];
      for (const rest of calls)
        results.push(
          Object.entries(await session.run({x, unused: x}, ...(rest as []))).map(([name, y]) => [
            name,
            plain(y),
          ]),
        );
      return {inputNames, outputNames, inputMetadata, outputMetadata, results};
    };
    for (const options of [undefined, {freeDimensionOverrides: {batch: 1}}])
      expect(await using([PAIR, options], observe)).toEqual(await using([PAIR, options], observe, peer));
  });

  it.each<[Type, ArrayLike<unknown>]>([
    ['int64', BigInt64Array.of(-(2n ** 31n), 2n ** 31n - 1n)],
    ['uint64', BigUint64Array.of(0n, 16777217n)],
    ['uint32', Uint32Array.of(0, 2 ** 31 - 1)],
    ['int16', Int16Array.of(-32768, 32767)],
    ['uint16', Uint16Array.of(0, 65535)],
    ['int8', Int8Array.of(-128, 127)],
    ['uint8', Uint8Array.of(0, 255)],
    ['bool', Uint8Array.of(0, 1)],
    ['float64', Float64Array.of(-0.5, Infinity)],
    ['string', ['', 'née']],
    ['int4', Uint8Array.of(0x8f, 0x07)],
    ['uint4', Uint8Array.of(0x8f, 0x07)],
    ['float16', new Uint16Array(2 * 0x7c01).map((_, at) => (at >> 1) | (at << 15))],
  ])('gives %s back in its own type', async (type, data) => {
    const given = new Tensor(type as 'float32', data as never, [type.endsWith('int4') ? 3 : data.length]);
    const {y} = await using([identity(type)], (session) => session.run({x: given}));
    expect(plain(y)).toEqual(plain(given));
  });

  it('rounds float16 outputs as ONNX Runtime does', async () => {
    const halves = {type: 'float16' as const};
    const file = onnxFile({
      inputs: {a: halves, b: halves},
      outputs: {y: halves},
      nodes: [node('Mul', 'a b', 'y')],
    });
    const bits = (step: number) =>
      new Tensor(
        'float16',
        new Uint16Array(4000).map((_, at) => (at * step) % 0x7c00),
      );
    const run = async (session: ort.InferenceSession) =>
      (await session.run({a: bits(7919), b: bits(4352)})).y.data;
    expect(await using([file], run)).toEqual(await using([file], run, peer));
  });

  it('opens paths, buffers and parts of them, with data files beside the model or given', async () => {
    const weights = new Uint8Array(Float32Array.of(10, 20).buffer);
    const file = onnxFile({
      inputs: {x: {}},
      outputs: {sum: {}},
      weights: {w: {type: 'float32', shape: [2], external: {location: 'w.bin'}}},
      nodes: [node('Add', 'x w', 'sum')],
    });
    const [path, dataPath] = [join(folder, 'model.onnx'), join(folder, 'w.bin')];
    writeFileSync(path, file);
    writeFileSync(dataPath, weights);
    const given = [weights, weights.buffer, new Blob([weights]), dataPath].map((data) => [
      file,
      {externalData: [{path: './w.bin', data}]},
    ]);
    const padded = Uint8Array.of(1, ...PAIR, 1).buffer;
    for (const args of [
      [path],
      [path, {externalData: ['w.bin']}],
      [PAIR.buffer],
      [padded, 1, PAIR.length, {}],
      ...given,
    ])
      expect(await using(args, sumOf)).toEqual([11, 22]);
    await expect(InferenceSession.create(file)).rejects.toThrow(/w\.bin.*externalData/);
  });

  it('fills a tensor among the fetches', async () => {
    const sum = new Tensor('float32', [0, 0], [1, 2]);
    await using([PAIR], (session) => session.run({x}, {sum}));
    expect([...sum.data]).toEqual([11, 22]);
  });

  it('takes the first provider that works, and leaves the active backend alone', async () => {
    await tf.setBackend('cpu');
    const count = () => [tf.getBackend(), tf.findBackend('cpu').numDataIds()];
    const before = count();
    await using([PAIR, {executionProviders: ['cuda', {name: 'webgl'}, 'wasm']}], async (session) => {
      const running = sumOf(session);
      expect(count()).toEqual(before);
      expect(await running).toEqual([11, 22]);
    });
    await tf.setBackend('wasm');
  });

  it('finishes its runs before it is released, and starts no more', async () => {
    const session = await InferenceSession.create(PAIR);
    expect((await Promise.all([sumOf(session), sumOf(session), session.release()])).flat()).toEqual([
      11,
      22,
      11,
      22,
      undefined,
    ]);
    await expect(sumOf(session)).rejects.toThrow('released');
  });

  it.each<[unknown[], RegExp]>([
    [[7], /a path, a URL/],
    [[join(folder, 'absent.onnx')], /absent\.onnx/],
    [[PAIR.subarray(0, 40)], /truncated/],
    [[PAIR, {executionProviders: ['cuda']}], /no available backend found\. cuda/],
    [[PAIR, {optimizedModelFilePath: 'out.onnx'}], /optimizedModelFilePath/],
    [[PAIR, {enableProfiling: true}], /--profile/],
  ])('refuses bad arguments, case %#', async (args, message) => {
    await expect(using(args, sumOf)).rejects.toThrow(message);
  });

  it('names what is wrong with a run, and still works', async () => {
    await using([PAIR], async (session) => {
      const refuses = (message: string, ...args: unknown[]) =>
        expect(session.run(...(args as [never]))).rejects.toThrow(message);
      await refuses("input 'x' is missing", {});
      await refuses('must be a Tensor', {x: [1, 2]});
      await refuses('must be float32, but is int32', {x: new Tensor('int32', [1, 2], [1, 2])});
      await refuses('shape [-1,2], but has [2,1]', {x: x.reshape([2, 1])});
      await refuses('sum, product, but are [w]', {x}, ['w']);
      await refuses('its tensor is float32 [2]', {x}, {sum: x.reshape([2])});
      expect(await sumOf(session)).toEqual([11, 22]);
    });
    const large = new Tensor('int64', [2n ** 31n]);
    await expect(using([identity('int64')], (session) => session.run({x: large}))).rejects.toThrow(
      /2147483648.*32 bits/,
    );
  });
});

it('takes a list of one for a scalar input, as ONNX Runtime does', async () => {
  const file = onnxFile({inputs: {x: {shape: []}}, outputs: {y: {}}, nodes: [node('Neg', 'x', 'y')]});
  const negate = (api: any) =>
    using([file], async (session) => plain((await session.run({x: new api.Tensor('float32', [3])})).y), api);
  expect(await negate(ort)).toEqual(await negate(peer));
});
