// Values at the ends of their types, and rare forms, in each format.
import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import * as graph from '../graph/build.js';
import {describeBackends} from '../support/backends.js';
import {floats, node, onnxFile, value} from './onnx/build.js';
import {toTensor} from './onnx/running.js';
import {byte, OPS, tfliteFile} from './tflite/build.js';

const LEAST = -(2 ** 31);
const ints = (...values: number[]) => value('int32', values);
const valuesOf = (output: any) => [...output.dataSync()];

function using<T>(model: tf.GraphModel<any>, use: () => T): T {
  try {
    return use();
  } finally {
    model.dispose();
  }
}

async function runOnnx(op: string, operands: any[], attrs = {}) {
  const names = operands.map((_, at) => `x${at}`);
  const inputs = Object.fromEntries(operands.map(({type}, at) => [names[at], {type}]));
  const model = await tf.loadGraphModel(
    onnxFile({inputs, outputs: ['y'], nodes: [node(op, names.join(' '), 'y', attrs)]}),
  );
  return using(model, () => valuesOf(model.execute(operands.map(toTensor))));
}

function runTensorFlow(op: string, operands: graph.Constant[], attrs = {}) {
  const weights = Object.fromEntries(operands.map((operand, at) => [`x${at}`, operand]));
  const model = tf.loadGraphModelSync(
    graph.artifacts([graph.node('y', op, Object.keys(weights), attrs)], weights),
  );
  return using(model, () => valuesOf(model.execute([], 'y')));
}

describeBackends('edges', () => {
  test('integers divide towards zero, also the least one', async () => {
    const pairs = [LEAST, -7, 0, 7, 2 ** 31 - 1].flatMap((a) => [LEAST, -3, 2, 3].map((b) => [a, b]));
    const columns = [0, 1].map((at) => pairs.map((pair) => pair[at]));
    const [quotients, remainders] = [pairs.map(([a, b]) => (a / b) | 0), pairs.map(([a, b]) => (a % b) | 0)];
    const [forOnnx, forTensorFlow] = [
      columns.map((each) => ints(...each)),
      columns.map((each) => graph.ints(each)),
    ];
    expect([await runOnnx('Div', forOnnx), runTensorFlow('TruncateDiv', forTensorFlow)]).toEqual([
      quotients,
      quotients,
    ]);
    expect([await runOnnx('Mod', forOnnx, {fmod: 1}), runTensorFlow('TruncateMod', forTensorFlow)]).toEqual([
      remainders,
      remainders,
    ]);
  });

  test("ONNX's rare arguments give ONNX Runtime's values", async () => {
    const unsigned = (...values: number[]) => value('uint32', values);
    expect(await runOnnx('BitShift', [unsigned(1000, 1000), unsigned(31, 3)], {direction: 'RIGHT'})).toEqual([
      0, 125,
    ]);
    expect(await runOnnx('Range', [0.1, 1.1, 0.1].map(floats))).toHaveLength(11);
    expect(await runOnnx('Celu', [floats([-1])], {alpha: -2.5})).toEqual([
      expect.closeTo(-2.5 * Math.expm1(0.4), 5),
    ]);
  });

  test("TensorFlow's sums of bytes wrap", () => {
    const bytes = {T: 'DT_INT8'};
    const [hundreds, zeros] = [graph.ints([100, 100]), graph.ints([0, 0])];
    expect(runTensorFlow('ScatterNd', [graph.ints([[0], [0]]), hundreds, graph.ints([1])], bytes)).toEqual([
      -56,
    ]);
    expect(runTensorFlow('SparseSegmentSum', [hundreds, zeros, zeros], bytes)).toEqual([-56]);
    expect(runTensorFlow('Einsum', [hundreds, hundreds], {...bytes, equation: 'i,i->i'})).toEqual([16, 16]);
  });

  test.each([
    ['LeftShift', [graph.ints([1]), graph.ints([40])], {T: {type: 9}}, /64/],
    ['RandomUniformInt', [graph.ints([1]), graph.ints(5), graph.ints(2)], {}, /is empty/],
    ['StringLength', [graph.strings(['é'])], {unit: 'byte'}, /unit=byte/],
  ])('%s refuses what it cannot do', (op, operands, attrs, message) =>
    expect(() => runTensorFlow(op, operands, attrs)).toThrow(message),
  );

  test('a dequantized operand of a product can be fed', async () => {
    const nodes = [
      node('DequantizeLinear', 'q s', 'a'),
      node('DequantizeLinear', 'w s', 'b'),
      node('MatMul', 'a b', 'y'),
    ];
    const weights = {s: floats(0.5), w: value('int8', [[2], [4]])};
    const model = await tf.loadGraphModel(
      onnxFile({inputs: {q: {type: 'int8'}}, outputs: ['y'], nodes, weights}),
    );
    const q = tf.tensor([[2, 2]], undefined, 'int32');
    expect(
      [{q}, {q, b: tf.tensor([[5], [5]])}, {a: tf.tensor([[10, 0]])}].flatMap((feeds) =>
        valuesOf(model.execute(feeds)),
      ),
    ).toEqual([3, 10, 10]);
    model.dispose();
  });

  test('the uint8 weights of a .tflite product of floats are signed, as in LiteRT', async () => {
    const quantization = [undefined, undefined, Float32Array.of(0.5), BigInt64Array.of(0n)];
    const file = tfliteFile({
      tensors: [
        {name: 'x', shape: [1, 2]},
        {type: 'uint8', shape: [1, 2], data: Int8Array.of(-100, 4), quantization},
        {name: 'y', shape: [1, 1]},
      ],
      operators: [{op: OPS.FULLY_CONNECTED, inputs: [0, 1, -1], outputs: [2], more: [byte(8), [byte(0)]]}],
    });
    const model = await tf.loadGraphModel(file);
    expect(using(model, () => valuesOf(model.predict(tf.ones([1, 2]))))).toEqual([-48]);
  });
});
