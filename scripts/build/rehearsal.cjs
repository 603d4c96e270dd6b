// What the build runs before it stores the library's bytecode, so that the cache holds the functions that most
// programs need first: an op, and a small network of the usual layers, interpreted and then compiled.
'use strict';

const text = (value) => ({s: Buffer.from(value).toString('base64')});
const sizes = (...i) => ({list: {i}});
const window = (stride) => ({strides: sizes(1, stride, stride, 1), padding: text('SAME')});
const fused = (stride, ...ops) => ({...window(stride), fused_ops: {list: {s: ops.map((op) => text(op).s)}}});

const WEIGHTS = {
  first: [3, 3, 3, 16],
  depthwise: [3, 3, 16, 1],
  point: [1, 1, 16, 16],
  full: [3, 3, 16, 16],
  bias: [16],
  dense: [32, 16],
};
const NUMBERS = {
  paddings: [
    [0, 0],
    [0, 1],
    [0, 1],
    [0, 0],
  ],
  size: [8, 8],
  axes: [1, 2],
  last: -1,
  shape: [1, -1],
};

/** Each takes the one before it, and then these inputs. */
const LAYERS = [
  ['_FusedConv2D', ['first', 'bias'], fused(2, 'BiasAdd', 'Relu')],
  ['Pad', ['paddings']],
  ['DepthwiseConv2dNative', ['depthwise'], window(2)],
  ['_FusedConv2D', ['point', 'bias', 'bias'], fused(1, 'BiasAdd', 'Prelu')],
  ['AddV2', ['layer3']],
  ['FusedDepthwiseConv2dNative', ['depthwise', 'bias'], fused(1, 'BiasAdd', 'Relu6')],
  ['Conv2D', ['full'], window(1)],
  ['Mul', ['bias']],
  ['Relu'],
  ['MaxPool', [], {...window(2), ksize: sizes(1, 2, 2, 1)}],
  ['ResizeBilinear', ['size']],
  ['Sigmoid'],
  ['ConcatV2', ['layer12', 'last']],
  ['Mean', ['axes']],
  ['Reshape', ['shape']],
  ['_FusedMatMul', ['dense', 'bias'], fused(1, 'BiasAdd')],
  ['Softmax'],
  ['Identity'],
];

module.exports = async (tf) => {
  await tf.setBackend('wasm');
  tf.add(1, 2).dataSync();
  const constants = Object.fromEntries([
    ...Object.entries(WEIGHTS).map(([name, shape]) => [name, tf.fill(shape, 0.1)]),
    ...Object.entries(NUMBERS).map(([name, values]) => [name, tf.tensor(values, undefined, 'int32')]),
  ]);
  const node = [
    {name: 'layer0', op: 'Placeholder', attr: {dtype: {type: 'DT_FLOAT'}}},
    ...Object.keys(constants).map((name) => ({name, op: 'Const'})),
    ...LAYERS.map(([op, inputs = [], attr], index) => ({
      name: `layer${index + 1}`,
      op,
      input: [`layer${index}`, ...inputs],
      attr,
    })),
  ];
  const {data: weightData, specs: weightSpecs} = await tf.io.encodeWeights(constants);
  const model = await tf.loadGraphModel(tf.io.fromMemory({modelTopology: {node}, weightSpecs, weightData}));
  for (let run = 0; run < 2; run++) await model.predict(tf.ones([1, 64, 64, 3])).data();
};
