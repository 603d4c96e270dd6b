import * as tf from 'tenonjs';
import * as compat from 'tenonjs/compat';
import {afterEach, beforeEach, describe, expect, onTestFinished, test, vi} from 'vitest';
import {take} from '../../graph/build.js';
import {byte, flatFile, type GraphForm, ints, OPS, type TensorForm, tfliteFile} from './build.js';
import {CASES, MODELS} from './cases.js';
import {bytesOf} from './comparing.js';

const fileOf = (name: string) => bytesOf(CASES.find((each) => each.name === name) as {file: string});
const pathOf = (name: string) => MODELS.find((each) => each.name === name)?.path as string;

let before: number;
beforeEach(() => void (before = tf.memory().numTensors));
afterEach(() => expect(tf.memory().numTensors).toBe(before));

async function using<T>(source: Parameters<typeof tf.loadGraphModel>[0], use: (model: tf.GraphModel) => T) {
  const model = await tf.loadGraphModel(source);
  try {
    return tf.tidy(() => use(model) as never) as T;
  } finally {
    model.dispose();
  }
}

const run = (file: Uint8Array, x: number[] | number[][] = [1, 2]) =>
  using(file, (model) => take(model.execute(tf.tensor(x))).map(({values}) => values));

/** Adds a weight to the input. */
const adding = (weight: TensorForm, more?: GraphForm['operators'][0]['more']): GraphForm => ({
  tensors: [{name: 'x'}, {name: 'w', ...weight}, {name: 'y'}],
  operators: [{op: OPS.ADD, inputs: [0, 1], outputs: [2], more}],
});
const WEIGHT = {data: Float32Array.of(10, 20)};
const FILE = tfliteFile(adding(WEIGHT));

describe('a .tflite file', () => {
  test.each<[string, () => Parameters<typeof tf.loadGraphModel>[0]]>([
    ['a Blob', () => new Blob([FILE as BlobPart])],
    ['an ArrayBuffer', () => FILE.buffer as ArrayBuffer],
    ['a view at an odd place', () => Uint8Array.of(0, ...FILE).subarray(1)],
    ['picked files', () => tf.io.browserFiles([new File([FILE as BlobPart], 'a.tflite')])],
    [
      'a URL of any name',
      () =>
        tf.io.http('https://example.test/model?key=1', {
          fetchFunc: async () => new Response(FILE as BodyInit),
        }),
    ],
    [
      'bytes with an archive of labels after them',
      () => Buffer.concat([FILE, Buffer.from('PK\x03\x04labels.txt')]),
    ],
  ])('opens from %s', async (_, source) => {
    expect(await using(source(), (model) => take(model.predict(tf.tensor([1, 2])))[0].values)).toEqual([
      11, 22,
    ]);
  });

  test('has the names, shapes, types and scales that the interpreter reports, and its signature', () =>
    using(pathOf('classifier-uint8.tflite'), (model) => {
      const [input, output] = ['serving_default_args_0:0', 'StatefulPartitionedCall_1:0'];
      const quantization = {scale: expect.closeTo(1 / 255, 5), zeroPoint: 0};
      expect(model.inputs).toEqual([
        {name: input, shape: [1, 32, 32, 3], dtype: 'int32', declaredType: 'uint8', quantization},
      ]);
      expect(model.outputs).toMatchObject([{name: output, shape: [1, 10], dtype: 'int32'}]);
      expect(model.metadata.signatures).toEqual({
        serving_default: {inputs: {args_0: input}, outputs: {output_0: output}},
      });
      const x = tf.fill([1, 32, 32, 3], 200, 'int32');
      expect(take(model.execute({args_0: x}, 'output_0'))).toEqual(take(model.predict(x)));
      expect(() => model.predict(x.toFloat())).toThrow('must be int32, but is float32');
    }));

  test("tells a signature's input from its output of the same name", () =>
    using(fileOf('signatures that share variables'), (model) => {
      expect(take(model.execute({x: tf.tensor([1, 2])}, 'x'))[0].values).toEqual([2, 4]);
    }));

  test('keeps float32 weights as views, and a shared buffer once', async () => {
    const tensors = [{}, {name: 'a', ...WEIGHT}, {name: 'b', ...WEIGHT}, {}, {}];
    const operators = [
      {op: OPS.ADD, inputs: [0, 1], outputs: [3]},
      {op: OPS.ADD, inputs: [3, 2], outputs: [4]},
    ];
    await using(tfliteFile({tensors, operators}), (model) => {
      expect(Object.keys(model.weights)).toEqual(['a']);
      expect((model.weights.a[0].dataId as {values: Float32Array}).values.buffer).toBe(
        model.artifacts.modelTopology,
      );
      expect(take(model.predict(tf.tensor([1, 2])))[0].values).toEqual([21, 42]);
    });
  });

  test.each(['', 'same', '__proto__', 'a:1', '^a'])("runs where every tensor is named '%s'", async (name) => {
    const graph = adding(WEIGHT);
    expect(
      await run(tfliteFile({...graph, tensors: graph.tensors.map((tensor) => ({...tensor, name}))})),
    ).toEqual([[11, 22]]);
  });

  test('has weights after its tables, as large ones do', async () => {
    const file = new Uint8Array(1009);
    file.set(tfliteFile(adding({data: [1001n, 8n]})));
    file.set(new Uint8Array(WEIGHT.data.buffer), 1001);
    expect(await run(file)).toEqual([[11, 22]]);
  });

  test('has weights of 4 bits with a scale for each block', async () => {
    // The rows are [1, -2, 3, 4] and [-8, 7, 0, 1], and the scales 0.5, 2, 1 and 4.
    const scales = {
      type: 'float16',
      shape: [2, 2],
      data: Uint16Array.of(0x3800, 0x4000, 0x3c00, 0x4400),
    } as const;
    const quantization = [...Array(4), byte(2), [2, -1, 2]];
    const tensors = [
      {shape: [1, 4]},
      {type: 'int4', shape: [2, 4], data: Uint8Array.of(0xe1, 0x43, 0x78, 0x10), quantization},
      scales,
      {},
    ] as TensorForm[];
    const file = tfliteFile({
      tensors,
      operators: [{op: OPS.FULLY_CONNECTED, inputs: [0, 1, -1], outputs: [3]}],
    });
    expect(await run(file, [[1, 10, 100, 1000]])).toEqual([[0.5 - 10 + 600 + 8000, -8 + 70 + 4000]]);
  });

  const calling = (subgraph: number, times = 1): GraphForm => ({
    tensors: Array(times + 1).fill({}),
    operators: Array.from({length: times}, (_, at) => ({
      op: OPS.STABLEHLO_COMPOSITE,
      inputs: [at],
      outputs: [at + 1],
      more: [...Array(8), byte(21), ['odml.anything', subgraph]],
    })),
  });

  test('runs a composite op by its subgraph', async () => {
    expect(await run(tfliteFile(calling(1, 2), calling(2, 2), adding(WEIGHT)))).toEqual([[41, 82]]);
  });

  test('links a subgraph once, however many ways lead to it', async () => {
    const graphs = Array.from({length: 60}, (_, at) => calling(at + 1, 2));
    expect(await using(tfliteFile(...graphs, adding(WEIGHT)), (model) => model.inputs.length)).toBe(1);
  });

  test('takes a custom op that is registered, with its options', async () => {
    tf.registerOp('tflite.Scale', ({inputs: [x], attrs}) => tf.mul(x, (attrs.custom_options as number[])[0]));
    onTestFinished(() => tf.deregisterOp('tflite.Scale'));
    const operators = [
      {op: 'Scale', inputs: [0], outputs: [1], more: [undefined, undefined, Uint8Array.of(3)]},
    ];
    expect(await run(tfliteFile({tensors: [{}, {}], operators}))).toEqual([[3, 6]]);
  });

  test('is saved as it was, and opens again', async () => {
    const model = await tf.loadGraphModel(FILE);
    let saved: tf.io.ModelArtifacts | undefined;
    await model.save(tf.io.withSaveHandler(async (artifacts) => ((saved = artifacts), {} as never)));
    model.dispose();
    expect(
      await using(
        tf.io.fromMemory(saved as object),
        (again) => take(again.predict(tf.tensor([1, 2])))[0].values,
      ),
    ).toEqual([11, 22]);
  });

  const negating = (...edges: number[][]): GraphForm => ({
    tensors: [{name: 'x'}, {name: 'a'}, {name: 'b'}],
    operators: edges.map(([from, to]) => ({op: OPS.NEG, inputs: [from], outputs: [to]})),
  });
  const unsupported = [OPS.LSH_PROJECTION, 'FlexErf', 'ADD', 999].map((op) => ({
    op,
    inputs: [0],
    outputs: [1],
  }));
  const sparse = (shape: number[], index: number) => ({
    ...WEIGHT,
    shape,
    sparsity: [
      ints(0),
      undefined,
      {tables: [[byte(1), 0, byte(1), [ints(0, 2)], byte(1), [ints(0, index)]]]},
    ],
  });
  const long = [new Int32Array(1000)];

  test.each<[string, Uint8Array, string | RegExp]>([
    [
      'unsupported ops',
      tfliteFile(adding(WEIGHT), {tensors: [{}, {}], operators: unsupported}),
      'these ops are not supported: tflite.BUILTIN_999, tflite.CUSTOM_ADD, tflite.FlexErf, tflite.LSH_PROJECTION.',
    ],
    ['a cycle of nodes', tfliteFile(negating([2, 1], [1, 2])), /a cycle through the node '[ab]'/],
    [
      'a cycle of subgraphs',
      tfliteFile(calling(1), calling(2), calling(1)),
      'a cycle: number 1 calls itself',
    ],
    [
      'subgraphs without end',
      tfliteFile(...Array.from({length: 200}, (_, at) => calling(at + 1))),
      'nested more than 100 deep',
    ],
    ['a subgraph that is not there', tfliteFile(calling(7)), 'refers to subgraph 7, but has 1'],
    ['a tensor that is not there', tfliteFile(negating([9, 2])), 'refers to tensor 9, but has 3'],
    ['a value that nothing makes', tfliteFile(negating([1, 2])), "reads 'a', which is not in the graph"],
    ['a value that is made twice', tfliteFile(negating([0, 2], [0, 2])), "'b' is made twice"],
    [
      'a shape beyond its bytes',
      tfliteFile(adding({...WEIGHT, shape: [1000, 1000]})),
      "'w' (float32 [1000,1000]) needs 4000000 bytes, but the file has 8",
    ],
    [
      'a shape that leaves bytes over',
      tfliteFile(adding({...WEIGHT, shape: [1]})),
      'needs 4 bytes, but the file has 8',
    ],
    ['a vast shape', tfliteFile(adding({...WEIGHT, shape: [2 ** 15, 2 ** 15]})), /'w'.* file/],
    [
      'weights beyond its end',
      tfliteFile(adding({data: [2n ** 40n, 8n]})),
      /truncated.*refers to 8 from 1099511627776/,
    ],
    [
      'a vast sparse tensor',
      tfliteFile(adding(sparse([2 ** 30], 1))),
      /1073741824 values, too many for a file of \d+ bytes/,
    ],
    [
      'a sparse index out of range',
      tfliteFile(adding(sparse([2], 2))),
      "the indices of the sparse tensor 'w' do not fit",
    ],
    [
      'too many scales',
      tfliteFile(
        adding({
          type: 'int8',
          data: Int8Array.of(1, 2),
          quantization: [undefined, undefined, Float32Array.of(1, 2, 3)],
        }),
      ),
      'the 3 scales',
    ],
    [
      'strings beyond their bytes',
      tfliteFile(adding({type: 'string', shape: [1], data: ints(1, 12, 99)})),
      "the strings of the tensor 'w' do not fit",
    ],
    [
      'a list as its input',
      tfliteFile({...adding(WEIGHT), tensors: [{name: 'x', type: 'variant'}, WEIGHT, {}]}),
      "'x' has the type variant",
    ],
    [
      'one table listed over and over',
      flatFile([3, undefined, {tables: [[{tables: Array(1000).fill(long)}]]}]),
      'the same bytes over and over',
    ],
    ['another schema', flatFile([4]), 'version 4 of the schema'],
    ['no graph', flatFile([3]), 'no graph with outputs'],
  ])('is refused for %s', (_, file, message) => expect(tf.loadGraphModel(file)).rejects.toThrow(message));

  test('is refused wherever it is cut', async () => {
    const file = fileOf('CONV_2D, uint8 throughout');
    for (let length = 8; length < file.length; length++)
      await expect(tf.loadGraphModel(file.subarray(0, length))).rejects.toThrow('truncated');
  });

  test('is refused for an option of a later schema', () =>
    expect(run(tfliteFile(adding(WEIGHT, [byte(11), [byte(0), byte(0), 5]])))).rejects.toThrow(
      'unknown_option_2',
    ));
});

describe('loadTFLiteModel', () => {
  test('gives one output as a tensor, and takes integers for floats', async () => {
    const model = await compat.loadTFLiteModel(FILE.buffer as ArrayBuffer, {numThreads: 1});
    expect(model.inputs).toEqual([{name: 'x', shape: [2], dtype: 'float32'}]);
    const x = tf.tensor([1, 2], [2], 'int32');
    for (const inputs of [x, [x], {x}]) expect(take(model.predict(inputs))[0].values).toEqual([11, 22]);
    tf.dispose(x);
    model.dispose();
  });

  test('gives several outputs by name, and the stored shape for free lengths', async () => {
    const {runs} = CASES.find(({name}) => name === 'shapes, float') as (typeof CASES)[0];
    const model = await compat.loadTFLiteModel(fileOf('shapes, float').buffer as ArrayBuffer);
    expect(model.inputs[0].shape).toEqual([1, 1, 4]);
    expect(tf.tidy(() => Object.keys(model.predict(tf.zeros([1, 1, 4]))))).toEqual(
      Object.keys(runs[0].outputs),
    );
    model.dispose();
  });

  test('refuses floats for a quantized input', async () => {
    const model = await compat.loadTFLiteModel(pathOf('classifier-uint8.tflite'));
    expect(() => tf.tidy(() => model.predict(tf.zeros([1, 32, 32, 3])))).toThrow('must be int32');
    model.dispose();
  });

  test('times each node of the last run, and asks TensorFlow Hub for the file', async () => {
    const fetched = vi
      .spyOn(globalThis, 'fetch')
      .mockImplementation(async () => new Response(FILE as BodyInit));
    onTestFinished(() => fetched.mockRestore());
    const model = await compat.loadTFLiteModel('https://tfhub.dev/a/lite-model/b/1', {enableProfiling: true});
    expect(fetched.mock.calls[0][0]).toBe('https://tfhub.dev/a/lite-model/b/1?lite-format=tflite');
    for (let run = 0; run < 3; run++) tf.tidy(() => void model.predict(tf.zeros([2])));
    expect(model.getProfilingResults()).toEqual([
      {nodeType: 'ADD', nodeName: 'y', nodeExecMs: expect.any(Number)},
    ]);
    expect(model.getProfilingSummary()).toMatch(/ms\tADD\ty$/);
    model.dispose();
  });
});
