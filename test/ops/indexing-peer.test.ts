// Each op is called with the same seeded arguments in Tenon and on TensorFlow.js's cpu backend.
import * as tf from 'tenonjs';
import {beforeAll, expect, it} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import * as cases from '../conformance/cases/all.js';
import {Draw, type TensorData} from '../conformance/draw.js';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

const ROUNDS = 25;

/** Draws the arguments of an op, with tensors as plain data. */
type Arguments = (draw: Draw) => unknown[];

/** The inputs and then the attributes of a kernel's conformance case, as arguments. */
const from =
  (kernel: keyof typeof cases, ...names: string[]): Arguments =>
  (draw) => {
    const {inputs, attrs} = cases[kernel](draw);
    return names.map((name) => (name === 'all' ? inputs : (inputs[name] ?? attrs?.[name])));
  };

const anyTensor = (draw: Draw, minRank = 1) => draw.tensor(draw.shape(minRank, 4));

const reduction: Arguments = (draw) => {
  const x = anyTensor(draw);
  return [x, draw.pick([null, draw.axis(x.shape.length), draw.axes(x.shape.length)]), draw.chance()];
};

const scan: Arguments = (draw) => [anyTensor(draw, 2), draw.int(0, 1), draw.chance(), draw.chance()];

const OPS: Record<string, Arguments> = {
  transpose: from('Transpose', 'x', 'perm'),
  reverse: from('Reverse', 'x', 'dims'),
  tile: from('Tile', 'x', 'reps'),
  broadcastTo: from('BroadcastTo', 'x', 'shape'),
  depthToSpace: (draw) => [draw.tensor([...draw.shape(3, 3), 8]), 2],
  spaceToBatchND: from('SpaceToBatchND', 'x', 'blockShape', 'paddings'),
  batchToSpaceND: from('BatchToSpaceND', 'x', 'blockShape', 'crops'),
  slice: (draw) => [
    draw.tensor([3, 4, 2]),
    draw.pick([1, [0, 2], [1, 1, 1]]),
    draw.pick([undefined, 2, [1, -1, 1]]),
  ],
  stridedSlice: from(
    'StridedSlice',
    'x',
    'begin',
    'end',
    'strides',
    'beginMask',
    'endMask',
    'ellipsisMask',
    'newAxisMask',
  ),
  split: (draw) => [draw.tensor([3, 6, 2]), draw.pick([2, 3, [1, -1, 2]]), draw.pick([1, -2])],
  unstack: from('Unpack', 'value', 'axis'),
  concat: from('Concat', 'all', 'axis'),
  stack: from('Pack', 'all', 'axis'),
  pad: (draw) => [
    draw.tensor(draw.shape(2, 2)),
    [0, 1].map(() => [draw.int(0, 3), draw.int(0, 3)]),
    draw.int(-2, 2),
  ],
  mirrorPad: (draw) => [
    draw.tensor([3, 4]),
    [0, 1].map(() => [draw.int(0, 2), draw.int(0, 2)]),
    draw.pick(['reflect', 'symmetric']),
  ],
  expandDims: from('ExpandDims', 'input', 'dim'),
  squeeze: (draw) => [anyTensor(draw)],
  gather: from('GatherV2', 'x', 'indices', 'axis', 'batchDims'),
  gatherND: from('GatherNd', 'params', 'indices'),
  scatterND: from('ScatterNd', 'indices', 'updates', 'shape'),
  tensorScatterUpdate: from('TensorScatterUpdate', 'tensor', 'indices', 'updates'),
  sparseToDense: from('SparseToDense', 'sparseIndices', 'sparseValues', 'outputShape', 'defaultValue'),
  oneHot: (draw) => [
    draw.tensor(draw.shape(0, 2), 'int32'),
    draw.int(2, 5),
    3,
    -1,
    draw.pick(['int32', 'float32']),
  ],
  diag: from('Diag', 'x'),
  unsortedSegmentSum: (draw) => [draw.tensor([5, draw.int(1, 6)]), draw.indices([5], 3), 4],
  ...Object.fromEntries(
    ['sum', 'mean', 'prod', 'min', 'max', 'logSumExp', 'moments'].map((name) => [name, reduction]),
  ),
  all: from('All', 'x', 'axis', 'keepDims'),
  any: from('Any', 'x', 'axis', 'keepDims'),
  argMax: from('ArgMax', 'x', 'axis'),
  argMin: from('ArgMin', 'x', 'axis'),
  norm: (draw) => [
    anyTensor(draw, 2),
    draw.pick([1, Infinity, -Infinity, 'euclidean']),
    draw.pick([null, -1, 0]),
    draw.chance(),
  ],
  euclideanNorm: (draw) => [anyTensor(draw, 2), draw.pick([null, -1, [0, 1]]), draw.chance()],
  cumsum: scan,
  cumprod: scan,
  softmax: from('Softmax', 'logits'),
  logSoftmax: from('LogSoftmax', 'logits'),
  topk: (draw) => [draw.tensor([3, 50], draw.pick(['int32', 'float32'])), draw.int(1, 50)],
  unique: (draw) => [draw.tensor(draw.shape(1, 3), 'int32', {low: 0, high: 1}), 0],
  searchSorted: (draw) => [
    [
      [-2, 0, 0, 3],
      [-1, -1, 2, 2],
    ],
    draw.tensor([2, 6], 'int32'),
    draw.pick(['left', 'right']),
  ],
  denseBincount: (draw) => [
    draw.indices([2, 9], 6),
    draw.tensor(draw.pick([[0], [2, 9]])),
    5,
    draw.chance(0.3),
  ],
  whereAsync: (draw) => [draw.tensor(draw.shape(1, 3), 'bool')],
  booleanMaskAsync: (draw) => [draw.tensor([2, 3, 4]), draw.tensor(draw.pick([[3], [3, 4]]), 'bool'), 1],
  setdiff1dAsync: (draw) => [draw.indices([9], 6), draw.indices([3], 6)],
  inTopKAsync: (draw) => [draw.tensor([4, 6]), draw.indices([4], 6), draw.int(1, 5)],
};

let tfjs;
beforeAll(async () => {
  tfjs = await loadTfjs();
});

async function outputsOf(library: typeof tf, name: string, args: unknown[]) {
  const convert = (value: any) => {
    if (Array.isArray(value)) return value.map(convert);
    return value?.dtype ? library.tensor(value.values, value.shape, value.dtype) : value;
  };
  const result = await library[name](...args.map(convert));
  const outputs: tf.Tensor[] = result instanceof library.Tensor ? [result] : Object.values(result);
  return outputs.map((y): TensorData => ({shape: y.shape, dtype: y.dtype, values: [...y.dataSync()]}));
}

describeBackends('ops that move, index, reduce and search agree with TensorFlow.js', () => {
  it.each(Object.keys(OPS))('%s', async (name) => {
    for (let round = 0; round < ROUNDS; round++) {
      const args = OPS[name](new Draw(`${name} ${round}`, true));
      const [actual, expected] = [await outputsOf(tf, name, args), await outputsOf(tfjs, name, args)];
      const specs = (outputs: TensorData[]) => outputs.map(({dtype, shape}) => `${dtype}[${shape}]`);
      expect(specs(actual), JSON.stringify(args)).toEqual(specs(expected));
      expected.forEach(({values}, index) => expectClose(actual[index].values, values));
    }
  });
});
