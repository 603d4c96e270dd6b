// The kernels of sparse, ragged and string tensors, of Fourier transforms and of pixels.
import {type CaseMaker, type Draw as Random, NUMERIC, REAL, type TensorData} from '../draw.js';

const integers = (values: number[], shape = [values.length]): TensorData => ({shape, dtype: 'int32', values});
const sorted = (draw: Random, count: number, limit: number) =>
  (draw.indices([count], limit).values as number[]).sort((a, b) => a - b);
/** Offsets that cut `count` elements into `rows` rows. */
const splits = (draw: Random, rows: number, count: number) =>
  integers([0, ...sorted(draw, rows - 1, count + 1), count]);

export const SparseFillEmptyRows: CaseMaker = (draw) => {
  const [count, dtype] = [draw.int(1, 8), draw.dtype([...REAL, 'string'])];
  return {
    inputs: {
      indices: draw.indices([count, 2], 5),
      values: draw.tensor([count], dtype),
      denseShape: integers([6, 5]),
      defaultValue: draw.tensor([], dtype),
    },
  };
};

export const SparseReshape: CaseMaker = (draw) => ({
  inputs: {
    inputIndices: draw.indices([draw.int(0, 6), 2], 4),
    inputShape: integers([4, 6]),
    newShape: integers(draw.shuffle([2, -1, 3])),
  },
});

export const SparseSegmentSum: CaseMaker = (draw) => {
  const data = draw.tensor(draw.shape(1, 3, {empty: false}), draw.dtype(NUMERIC));
  const count = draw.int(1, 8);
  return {
    inputs: {
      data,
      indices: draw.indices([count], data.shape[0]),
      segmentIds: integers(sorted(draw, count, 4)),
    },
  };
};

export const SparseSegmentMean = SparseSegmentSum;

export const RaggedGather: CaseMaker = (draw) => {
  const paramsDenseValues = draw.tensor(draw.shape(1, 2), draw.dtype([...REAL, 'string']));
  return {
    inputs: {
      paramsNestedSplits0: splits(draw, 3, 4),
      paramsNestedSplits1: splits(draw, 4, paramsDenseValues.shape[0]),
      paramsDenseValues,
      indices: draw.indices(draw.shape(0, 2), 3),
    },
    attrs: {outputRaggedRank: 2},
  };
};

export const RaggedRange: CaseMaker = (draw) => {
  const [rows, dtype] = [draw.int(0, 4), draw.dtype(NUMERIC)];
  const bound = (low: number, high: number) =>
    draw.tensor(draw.pick([[], [rows]]), dtype, {low, high, awkward: false});
  return {
    inputs: {starts: bound(-5, 5), limits: bound(-5, 9), deltas: draw.chance() ? bound(1, 3) : bound(-3, -1)},
  };
};

export const RaggedTensorToTensor: CaseMaker = (draw) => {
  const values = draw.tensor(draw.shape(1, 2), draw.dtype([...REAL, 'string']));
  const [count, ...inner] = values.shape;
  const partitions = draw.chance()
    ? [splits(draw, 3, count)]
    : [integers([3], []), integers(sorted(draw, count, 3))];
  return {
    inputs: {
      shape: integers([draw.pick([-1, 2, 4]), draw.pick([-1, 1, 5]), ...inner]),
      values,
      defaultValue: draw.tensor(draw.broadcastable(inner), values.dtype),
      ...Object.fromEntries(partitions.map((partition, level) => [`rowPartitionTensors${level}`, partition])),
    },
    attrs: {rowPartitionTypes: partitions.length === 1 ? ['ROW_SPLITS'] : ['FIRST_DIM_SIZE', 'VALUE_ROWIDS']},
  };
};

export const StringNGrams: CaseMaker = (draw) => {
  const data = draw.tensor(draw.shape(1, 1), 'string');
  const [nGramWidths, padWidth] = [[draw.int(1, 3), draw.int(2, 5)], draw.int(-1, 2)];
  return {
    inputs: {data, dataSplits: splits(draw, 3, data.shape[0])},
    attrs: {
      separator: '|',
      nGramWidths,
      leftPad: '<',
      rightPad: '>',
      padWidth,
      preserveShortSequences: draw.chance(),
    },
  };
};

export const StringSplit: CaseMaker = (draw) => ({
  inputs: {
    input: draw.tensor(draw.shape(1, 1), 'string'),
    delimiter: {shape: [], dtype: 'string', values: [draw.pick(['', ' ', 'b '])]},
  },
  attrs: {skipEmpty: draw.chance()},
});

export const StringToHashBucketFast: CaseMaker = (draw) => ({
  inputs: {input: draw.tensor(draw.shape(), 'string')},
  attrs: {numBuckets: draw.int(1, 1000)},
});

export const StaticRegexReplace: CaseMaker = (draw) => ({
  inputs: {x: draw.tensor(draw.shape(), 'string')},
  attrs: {pattern: '([a-c])', rewrite: '<$1>', replaceGlobal: draw.chance()},
});

export const FFT: CaseMaker = (draw) => ({
  inputs: {input: draw.tensor(draw.shape(1, 3), 'complex64')},
  tolerance: 1e-4,
});

export const IFFT = FFT;

export const FromPixels: CaseMaker = (draw) => {
  const [height, width] = [draw.int(1, 9), draw.int(1, 9)];
  const data = Uint8Array.from(draw.indices([height, width, 4], 256).values as number[]);
  return {inputs: {}, attrs: {pixels: {data, height, width}, numChannels: draw.int(1, 4)}};
};

/** A canvas that refuses any picture but the expected one, since the kernel has no output to compare. */
export const Draw: CaseMaker = (draw) => {
  const image = draw.indices([draw.int(1, 9), draw.int(1, 9), 4], 256);
  const context = {
    createImageData: (width: number, height: number) => ({data: new Uint8ClampedArray(4 * width * height)}),
    putImageData({data}: {data: Uint8ClampedArray}) {
      if (`${data}` !== `${image.values}`) throw new Error(`The canvas got ${data}.`);
    },
  };
  return {inputs: {image}, attrs: {canvas: {getContext: () => context}}};
};
