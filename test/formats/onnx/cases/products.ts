import type {Draw} from '../../../conformance/draw.js';
import {float, type Type} from '../build.js';
import {type Cases, filled, flag, levels, reals, whole} from './drawing.js';

const dims = (draw: Draw, rank: number, most = 5) => Array.from({length: rank}, () => draw.int(1, most));
const byteType = (draw: Draw) => draw.pick<Type>(['uint8', 'int8']);
const scale = (draw: Draw, shape: number[] = [], size = 0.01) => reals(draw, shape, size, 2 * size);
const operand = (draw: Draw, type: Type, shape: number[]) => [
  levels(draw, type, shape),
  scale(draw),
  levels(draw, type, []),
];

/** On processors without VNNI, ONNX Runtime's sums saturate unless signed weights keep to seven bits. */
const weights = (draw: Draw, type: Type, shape: number[]) =>
  type === 'int8' ? whole(draw, type, shape, -63, 63) : levels(draw, type, shape);

function linear(draw: Draw, types: Type[]) {
  const [type, shape] = [draw.pick(types), dims(draw, draw.int(1, 3), 7).map((length) => length + 1)];
  const axis = draw.int(-shape.length, shape.length - 1);
  const blockSize = draw.pick([0, 0, 2, 3]);
  const blocks = shape.with(axis, Math.ceil(shape.at(axis) / blockSize));
  const each = blockSize ? blocks : draw.pick([[], [1], [shape.at(axis)]]);
  // Powers of two make ties.
  const scales = draw.chance() ? scale(draw, each, 0.1) : filled('float32', each, () => 2 ** draw.int(-2, 1));
  const isBlocked = blockSize > 0 && scales.values.length > 1;
  return {
    type,
    shape,
    scales,
    zero: levels(draw, type, each),
    attrs: {axis, block_size: isBlocked ? blockSize : undefined},
  };
}

/** Some sums are long enough to pass the last integer that floats hold. */
function matrices(draw: Draw) {
  const [rows, columns] = dims(draw, 2, 9);
  const depth = draw.pick([draw.int(1, 40), draw.int(250, 3000)]);
  const aType = byteType(draw);
  const bType = aType === 'int8' ? aType : byteType(draw);
  const each = draw.pick([[], [columns]]);
  const [a, aScale, aZero] = operand(draw, aType, [...dims(draw, draw.int(0, 2), 3), rows, depth]);
  const [b, bScale, bZero] = [
    weights(draw, bType, [depth, columns]),
    scale(draw, each),
    weights(draw, bType, each),
  ];
  return {a, aScale, aZero, b, bScale, bZero, columns, outScale: scale(draw, [], depth / 200)};
}

function window(draw: Draw) {
  const rank = draw.pick([1, 2, 2, 2, 3]);
  const isDeep = rank === 2 && draw.chance(0.4);
  const [group, kernel] = [
    draw.pick([1, 1, 2, 3]),
    isDeep
      ? draw.pick([
          [3, 3],
          [1, 1],
          [17, 17],
        ])
      : dims(draw, rank, 3),
  ];
  const [inputs, outputs] = [
    isDeep ? draw.int(8, kernel[0] > 3 ? 20 : 300) : draw.int(1, 3),
    group * draw.int(1, 9),
  ];
  const steps = () => (isDeep ? undefined : dims(draw, rank, 2));
  return {
    image: [draw.int(1, 2), group * inputs, ...kernel.map((length) => length + draw.int(2, 5))],
    filter: [outputs, inputs, ...kernel],
    attrs: {
      group,
      strides: steps(),
      dilations: steps(),
      pads: dims(draw, 2 * rank, 2).map((each) => each - 1),
    },
  };
}

function quantizedConvolution(draw: Draw, isLast?: number) {
  const {image, filter, attrs} = window(draw);
  const type = byteType(draw);
  const filterType = type === 'int8' ? type : byteType(draw);
  const each = draw.pick([[], [filter[0]]]);
  const zero = filterType === 'int8' ? 0 : draw.int(100, 150);
  return {
    inputs: [
      ...operand(draw, type, isLast ? [image[0], ...image.slice(2), image[1]] : image),
      weights(draw, filterType, filter),
      scale(draw, each),
      filled(filterType, each, () => zero),
      scale(draw, [], 0.05 * Math.sqrt(filter[1])),
      levels(draw, type, []),
      draw.chance() && whole(draw, 'int32', [filter[0]], -9999, 9999),
    ],
    attrs: {...attrs, channels_last: isLast},
  };
}

function layer(draw: Draw, shapes: number[][], attrs = {}) {
  const type = byteType(draw);
  const inputs = [
    ...shapes.flatMap((shape) => operand(draw, type, shape)),
    scale(draw),
    levels(draw, type, []),
  ];
  return {inputs, attrs, nearTies: 0.02};
}

function broadcasting(draw: Draw) {
  const shape = dims(draw, 3);
  return layer(draw, draw.shuffle([shape, shape.slice(draw.int(0, 3))]));
}

const pooled = (draw: Draw) => ({
  kernel_shape: dims(draw, 2, 2).map((each) => each + 1),
  strides: dims(draw, 2, 2),
  pads: [1, 0, 0, 1],
});

export const PRODUCT_CASES: Cases = {
  QuantizeLinear(draw) {
    const {shape, scales, zero, attrs} = linear(draw, ['uint8', 'int8', 'uint16', 'int16']);
    return {
      inputs: [filled('float32', shape, () => draw.int(-400, 400) / 8), scales, draw.chance(0.8) && zero],
      attrs,
    };
  },
  DequantizeLinear(draw) {
    const {type, shape, scales, zero, attrs} = linear(draw, [
      'uint8',
      'int8',
      'uint16',
      'int16',
      'uint4',
      'int4',
    ]);
    return {inputs: [levels(draw, type, shape), scales, draw.chance() && zero], attrs};
  },
  DynamicQuantizeLinear: (draw) => ({
    inputs: [reals(draw, dims(draw, 3), draw.pick([-3, 0, 1]), draw.pick([-1, 0, 5]))],
    outputs: 'y scale zero',
  }),
  MatMulInteger(draw) {
    const {a, aZero, b, bZero} = matrices(draw);
    const vector = {...a, shape: a.shape.slice(-1), values: Array.from(a.values).slice(0, a.shape.at(-1))};
    return {inputs: [draw.chance(0.2) ? vector : a, b, draw.chance() && aZero, draw.chance() && bZero]};
  },
  QLinearMatMul(draw) {
    const {a, aScale, aZero, b, bScale, bZero, outScale} = matrices(draw);
    return {inputs: [a, aScale, aZero, b, bScale, bZero, outScale, levels(draw, a.type, [])]};
  },
  ConvInteger(draw) {
    const {image, filter, attrs} = window(draw);
    const zeros = [0, 1].map(() => draw.chance() && levels(draw, 'uint8', []));
    return {inputs: [levels(draw, 'uint8', image), levels(draw, 'uint8', filter), ...zeros], attrs};
  },
  QLinearConv: (draw) => quantizedConvolution(draw),
  'com.microsoft.QLinearConv': (draw) => quantizedConvolution(draw, flag(draw)),
  'com.microsoft.DynamicQuantizeMatMul'(draw) {
    const {a, b, bScale, bZero, columns} = matrices(draw);
    return {
      inputs: [
        reals(draw, a.shape, -1, 3),
        b,
        bScale,
        draw.chance() && bZero,
        draw.chance() && reals(draw, [columns]),
      ],
    };
  },
  'com.microsoft.MatMulIntegerToFloat'(draw) {
    const {a, aScale, aZero, b, bScale, bZero, columns} = matrices(draw);
    return {
      inputs: [a, b, aScale, bScale, aZero, draw.chance() && bZero, draw.chance() && reals(draw, [columns])],
    };
  },
  'com.microsoft.QGemm'(draw) {
    const {a, aScale, aZero, b, bScale, bZero, columns, outScale} = matrices(draw);
    const [transA, transB] = [flag(draw), flag(draw)];
    const flat = [a.values.length / a.shape.at(-1), a.shape.at(-1)];
    return {
      inputs: [
        {...a, shape: transA ? flat.toReversed() : flat},
        aScale,
        aZero,
        {...b, shape: transB ? b.shape.toReversed() : b.shape},
        bScale,
        bZero,
        draw.chance() && whole(draw, 'int32', [columns], -9999, 9999),
        ...(draw.chance() ? [outScale, levels(draw, a.type, [])] : []),
      ],
      attrs: {transA, transB, alpha: draw.pick([undefined, 0.75])},
    };
  },
  'com.microsoft.DynamicQuantizeLSTM'(draw) {
    const [[steps, batch, width, units], directions] = [dims(draw, 4), draw.int(1, 2)];
    const each = draw.pick([[directions], [directions, 4 * units]]);
    return {
      inputs: [
        reals(draw, [steps, batch, width]),
        ...[width, units].map((rows) => weights(draw, 'int8', [directions, rows, 4 * units])),
        reals(draw, [directions, 8 * units]),
        ...Array.from({length: 4}, () => undefined),
        ...[0, 1].flatMap(() => [scale(draw, each), filled('int8', each, () => 0)]),
      ],
      attrs: {hidden_size: units, direction: directions > 1 ? 'bidirectional' : 'forward'},
      outputs: 'y hidden cell',
      tolerance: 0.03,
    };
  },

  'com.microsoft.MatMulNBits'(draw) {
    const [bits, blockSize, N, K] = [
      draw.pick([2, 4, 4, 8]),
      draw.pick([16, 32, 64]),
      draw.int(1, 9),
      draw.int(1, 150),
    ];
    const blocks = Math.ceil(K / blockSize);
    const zeros = [undefined, levels(draw, 'uint8', [N, Math.ceil((blocks * bits) / 8)])];
    return {
      inputs: [
        reals(draw, [...dims(draw, draw.int(0, 2)), K]),
        levels(draw, 'uint8', [N, blocks, (blockSize * bits) / 8]),
        reals(draw, draw.pick([[N * blocks], [N, blocks]])),
        draw.pick(bits === 4 ? [...zeros, reals(draw, [N, blocks], 0, 15)] : zeros),
        bits === 4 && draw.chance(0.3) && whole(draw, 'int32', [K], 0, blocks - 1),
        draw.chance() && reals(draw, [N]),
      ],
      attrs: {K, N, bits, block_size: blockSize, accuracy_level: draw.pick([undefined, 1])},
    };
  },
  'com.microsoft.MatMulBnb4'(draw) {
    const [blockSize, N, K] = [draw.pick([16, 64]), draw.int(1, 9), draw.int(1, 70)];
    return {
      inputs: [
        reals(draw, [...dims(draw, 2), K]),
        levels(draw, 'uint8', [Math.ceil((N * K) / 2)]),
        reals(draw, [Math.ceil((N * K) / blockSize)]),
      ],
      attrs: {K, N, block_size: blockSize, quant_type: flag(draw)},
    };
  },
  'com.microsoft.GatherBlockQuantized'(draw) {
    const type = draw.pick<Type>(['uint4', 'int4', 'uint8']);
    const [bits, rank] = [type === 'uint8' ? draw.pick([2, 4, 8]) : 4, draw.int(2, 3)];
    const [along, across] = type === 'uint8' ? [0, rank - 1] : [draw.int(0, rank - 1), draw.int(0, rank - 1)];
    const shape = dims(draw, rank).with(across, 4 * draw.int(1, 13));
    const blocks = shape.with(across, Math.ceil(shape[across] / 16));
    const stored = (lengths: number[]) =>
      levels(
        draw,
        type,
        type === 'uint8' ? lengths.with(-1, Math.ceil((lengths.at(-1) * bits) / 8)) : lengths,
      );
    const indices = whole(draw, 'int64', dims(draw, draw.int(1, 2)), -shape[along], shape[along] - 1);
    return {
      inputs: [stored(shape), indices, reals(draw, blocks), draw.chance() && stored(blocks)],
      attrs: {bits, block_size: 16, gather_axis: along, quantize_axis: across},
    };
  },

  'com.microsoft.QLinearAdd': broadcasting,
  'com.microsoft.QLinearMul': broadcasting,
  'com.microsoft.QLinearSigmoid': (draw) => layer(draw, [dims(draw, 3)]),
  'com.microsoft.QLinearLeakyRelu': (draw) =>
    layer(draw, [dims(draw, 3)], {alpha: draw.pick([undefined, 0.3])}),
  'com.microsoft.QLinearGlobalAveragePool': (draw) =>
    layer(draw, [dims(draw, 4)], {channels_last: flag(draw)}),
  'com.microsoft.QLinearAveragePool': (draw) =>
    layer(draw, [[2, 5, 6, 4]], {...pooled(draw), channels_last: flag(draw), count_include_pad: flag(draw)}),
  'com.microsoft.QLinearSoftmax'(draw) {
    const type = byteType(draw);
    return {
      inputs: [
        ...operand(
          draw,
          type,
          dims(draw, 3).map((length) => length + 1),
        ),
        filled('float32', [], () => 1 / 256),
        filled(type, [], () => (type === 'int8' ? -128 : 0)),
      ],
      attrs: {axis: draw.int(-3, 2), opset: draw.pick([11, 13])},
      nearTies: 0.02,
    };
  },
  'com.microsoft.QLinearConcat'(draw) {
    const [shape, axis] = [dims(draw, 3), draw.int(-3, 2)];
    const {inputs} = layer(draw, [shape, shape.with(axis, 2), shape]);
    return {inputs: [...inputs.slice(-2), ...inputs.slice(0, -2)], attrs: {axis}};
  },
  'com.microsoft.QLinearWhere'(draw) {
    const shape = dims(draw, 3);
    return {
      inputs: [whole(draw, 'bool', shape, 0, 1), ...layer(draw, [shape, shape.slice(1)]).inputs],
      hasFixedScalars: true,
    };
  },
  'com.microsoft.NhwcMaxPool': (draw) => ({
    inputs: [levels(draw, byteType(draw), [2, 5, 6, 4])],
    attrs: pooled(draw),
  }),

  'com.microsoft.FusedConv'(draw) {
    const [activation, parameters] = draw.pick<[string, number[]?]>([
      ['Relu'],
      ['Tanh'],
      ['Sigmoid'],
      ['LeakyRelu', [0.2]],
      ['Clip', [-0.5, 0.7]],
      ['HardSigmoid', [0.3, 0.4]],
    ]);
    const shapes = [[2, 4, 5, 5], [6, 2, 3, 3], draw.chance() && [6], draw.chance() && [2, 6, 3, 3]];
    return {
      inputs: shapes.map((shape) => shape && reals(draw, shape)),
      attrs: {group: 2, activation, activation_params: parameters},
    };
  },
  'com.microsoft.FusedGemm'(draw) {
    const [[rows, depth, columns], transB] = [dims(draw, 3), flag(draw)];
    const [activation, alpha, beta] = draw.pick<[string, number?, number?]>([
      ['Relu'],
      ['Softplus'],
      ['LeakyRelu', 0.2],
      ['HardSigmoid', 0.3, 0.4],
    ]);
    return {
      inputs: [[rows, depth], transB ? [columns, depth] : [depth, columns], [columns]].map((shape) =>
        reals(draw, shape),
      ),
      attrs: {transB, alpha: 0.5, beta: float(2), activation, activation_alpha: alpha, activation_beta: beta},
    };
  },
  'com.microsoft.FusedMatMul'(draw) {
    const [[rows, depth, columns], batch] = [dims(draw, 3), dims(draw, draw.int(1, 2), 3)];
    const [transA, transB, transBatchA, transBatchB] = [0, 1, 2, 3].map(() => flag(draw));
    const laidOut = (matrix: number[], turns: number, movesBatch: number) => {
      const [first, last] = turns ? matrix.toReversed() : matrix;
      return reals(draw, movesBatch ? [first, ...batch, last] : [...batch, first, last]);
    };
    return {
      inputs: [laidOut([rows, depth], transA, transBatchA), laidOut([depth, columns], transB, transBatchB)],
      attrs: {transA, transB, transBatchA, transBatchB, alpha: draw.pick([undefined, 0.25])},
    };
  },
};
