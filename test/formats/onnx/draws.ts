// Seeded calls of the ops whose attributes combine in more ways than ONNX's node tests try.
import seedrandom from 'seedrandom';
import {float, floats, longs, type Type, value, type Value} from './build.js';
import type {Call} from './comparing.js';

export class Dice {
  private readonly next: () => number;

  constructor(seed: string) {
    this.next = seedrandom(seed);
  }

  int = (low: number, high: number) => low + Math.floor(this.next() * (high - low + 1));
  pick = <T>(...choices: T[]) => choices[this.int(0, choices.length - 1)];
  maybe = <T>(choice: T) => this.pick(choice, undefined);
  ints = (length: number, low: number, high: number) => Array.from({length}, () => this.int(low, high));
  axis = (rank: number) => this.int(-rank, rank - 1);

  tensor(shape: number[], low = -1, high = 1, type: Type = 'float32'): Value {
    const length = shape.reduce((size, each) => size * each, 1);
    const draw = () =>
      type === 'float32' ? Math.fround(low + this.next() * (high - low)) : this.int(low, high);
    return {type, shape, values: Array.from({length}, draw)};
  }

  /** Some axes, each once, in any order, from either end. */
  axes(rank: number) {
    return [...new Set(this.ints(this.int(1, rank), 0, rank - 1))].map((axis) => axis - this.pick(0, rank));
  }
}

type Draw = (dice: Dice) => Omit<Call, 'op'> & {op?: string};

function windowOf(d: Dice, rank: number, mayPadItself = true) {
  const kernel_shape = d.ints(rank, 1, 3);
  const auto_pad = mayPadItself
    ? d.pick(undefined, undefined, 'SAME_UPPER', 'SAME_LOWER', 'VALID')
    : undefined;
  const pads = auto_pad
    ? undefined
    : d.maybe([...kernel_shape, ...kernel_shape].map((taps) => d.int(0, taps - 1)));
  // ONNX Runtime leaves dilations out of the padding that it works out, or refuses them.
  const dilations = auto_pad?.startsWith('SAME') ? undefined : d.maybe(d.ints(rank, 1, 2));
  // With longer strides than windows, it also pads by less than nothing.
  const strides = d.maybe(kernel_shape.map((taps) => d.int(1, auto_pad ? taps : 3)));
  return {kernel_shape, auto_pad, pads, dilations, strides};
}

const pool =
  (more: (d: Dice) => object, outputs = 1): Draw =>
  (d) => {
    const rank = d.int(1, 3);
    const window = windowOf(d, rank);
    const ceil_mode = window.auto_pad ? 0 : d.int(0, 1);
    return {
      inputs: [d.tensor([2, 2, ...d.ints(rank, 5, 8)])],
      attrs: {...window, ceil_mode, ...more(d)},
      outputs: d.int(1, outputs),
    };
  };

const recurrent =
  (gates: number, states: number, activations: number, more: (d: Dice) => object): Draw =>
  (d) => {
    const direction = d.pick('forward', 'reverse', 'bidirectional');
    const [ways, time, batch, width, units] = [
      direction === 'bidirectional' ? 2 : 1,
      d.int(1, 4),
      d.int(1, 3),
      d.int(1, 3),
      d.int(1, 5),
    ];
    const names = Array.from({length: ways * activations}, () =>
      d.pick('Tanh', 'Sigmoid', 'Relu', 'Softsign'),
    );
    return {
      inputs: [
        d.tensor([time, batch, width]),
        ...[width, units].map((depth) => d.tensor([ways, gates * units, depth])),
        d.maybe(d.tensor([ways, 2 * gates * units])),
        d.maybe(d.tensor([batch], 0, time, 'int32')),
        ...Array.from({length: states}, () => d.maybe(d.tensor([ways, batch, units]))),
        ...(states > 1 ? [d.maybe(d.tensor([ways, 3 * units]))] : []),
      ],
      attrs: {direction, hidden_size: units, clip: d.maybe(0.5), activations: d.maybe(names), ...more(d)},
      outputs: 1 + states,
    };
  };

const SMALL_TYPES: [Type, number, number][] = [
  ['int8', -128, 127],
  ['uint8', 0, 255],
  ['int16', -32768, 32767],
  ['int32', -9999, 9999],
  ['int64', -9999, 9999],
];

export const DRAWS: Record<string, Draw> = {
  Conv: (d) => {
    const [rank, group, inputs, outputs] = [d.int(1, 3), d.int(1, 3), d.int(1, 2), d.int(1, 3)];
    const window = windowOf(d, rank);
    const tensors = [
      [2, group * inputs, ...d.ints(rank, 5, 7)],
      [group * outputs, inputs, ...window.kernel_shape],
    ];
    return {
      inputs: [...tensors.map((shape) => d.tensor(shape)), d.maybe(d.tensor([group * outputs]))],
      attrs: {...window, group},
    };
  },
  ConvTranspose: (d) => {
    const [rank, group, inputs, outputs] = [d.int(1, 3), d.int(1, 3), d.int(1, 2), d.int(1, 3)];
    const window = windowOf(d, rank);
    const lengths = d.ints(rank, 3, 5);
    const output_padding = d.maybe(window.strides?.map((stride) => d.int(0, stride - 1)));
    const full = lengths.map(
      (length, axis) => (length - 1) * (window.strides?.[axis] ?? 1) + window.kernel_shape[axis],
    );
    const output_shape = d.pick(
      undefined,
      undefined,
      full.map((length) => length - d.int(0, 2)),
    );
    const tensors = [
      [2, group * inputs, ...lengths],
      [group * inputs, outputs, ...window.kernel_shape],
    ];
    return {
      inputs: [...tensors.map((shape) => d.tensor(shape)), d.maybe(d.tensor([group * outputs]))],
      attrs: {...window, group, output_padding, output_shape},
    };
  },
  MaxPool: pool((d) => ({storage_order: d.int(0, 1)}), 2),
  AveragePool: pool((d) => ({count_include_pad: d.int(0, 1)})),
  LpPool: pool((d) => ({p: d.int(1, 3)})),
  Resize: (d) => {
    const mode = d.pick('nearest', 'linear', 'cubic');
    const shape = [d.int(1, 2), 2, ...d.ints(2, 1, 9)];
    const transform = d.pick(
      'half_pixel',
      'half_pixel_symmetric',
      'pytorch_half_pixel',
      'align_corners',
      'asymmetric',
      'tf_crop_and_resize',
    );
    const roi =
      transform === 'tf_crop_and_resize' ? floats([0, 0, 0.13, -0.21, 1, 1, 1.17, 0.73]) : undefined;
    const scales = floats([
      1,
      1,
      ...shape
        .slice(2)
        .map((length) => d.pick(roi ? 2 : 1, 2, 3, ...(length > 3 ? [0.5, 0.6, 1.3, 1.5] : []))),
    ]);
    // ONNX Runtime does not crop an axis that keeps its length.
    const sized = !roi && d.int(0, 1);
    const attrs = {
      mode,
      coordinate_transformation_mode: transform,
      nearest_mode: d.pick('round_prefer_floor', 'round_prefer_ceil', 'floor', 'ceil'),
      cubic_coeff_a: d.maybe(-0.5),
      extrapolation_value: float(7),
      exclude_outside: mode === 'cubic' ? d.int(0, 1) : 0,
      antialias: mode === 'nearest' || roi ? 0 : d.int(0, 1),
    };
    return {
      inputs: [
        d.tensor(shape),
        roi,
        ...(sized ? [undefined, longs([shape[0], 2, ...d.ints(2, 1, 12)])] : [scales]),
      ],
      attrs,
    };
  },
  Upsample: (d) => {
    const opset = d.pick(7, 9, 10);
    const scales = [1, 1, d.pick(1, 2, 1.5), d.pick(2, 3, opset === 10 ? 0.6 : 1)];
    const attrs = {mode: d.pick('nearest', 'linear'), scales: opset === 7 ? scales.map(float) : undefined};
    return {
      op: opset === 10 ? 'Resize' : 'Upsample',
      opset,
      inputs: [d.tensor([1, 2, 4, 5]), ...(opset > 7 ? [floats(scales)] : [])],
      attrs,
    };
  },
  GridSample: (d) => {
    const mode = d.pick('nearest', 'linear', 'cubic');
    const rank = mode === 'cubic' ? 2 : d.int(2, 3);
    const attrs = {mode, padding_mode: d.pick('zeros', 'border', 'reflection'), align_corners: d.int(0, 1)};
    return {
      inputs: [d.tensor([2, 2, ...d.ints(rank, 2, 5)]), d.tensor([2, ...d.ints(rank, 1, 3), rank], -2, 2)],
      attrs,
    };
  },
  RoiAlign: (d) => ({
    inputs: [
      d.tensor([2, 2, 6, 7]),
      floats([
        [1.2, 0.3, 9.1, 8.4],
        [-3.1, 2.2, 4.7, 2.9],
        [3.3, 3.1, 20.2, 15.6],
      ]),
      longs([1, 0, 1]),
    ],
    attrs: {
      mode: d.pick('avg', 'max'),
      coordinate_transformation_mode: d.pick('half_pixel', 'output_half_pixel'),
      output_height: d.int(1, 3),
      output_width: d.int(1, 3),
      sampling_ratio: d.int(0, 2),
      spatial_scale: d.maybe(0.5),
    },
  }),
  MaxRoiPool: (d) => ({
    inputs: [
      d.tensor([2, 2, 6, 7]),
      floats([0, 1].map((image) => [image, ...d.ints(2, -2, 4), ...d.ints(2, 3, 12)])),
    ],
    attrs: {pooled_shape: d.ints(2, 1, 3), spatial_scale: d.maybe(0.5)},
  }),
  NonMaxSuppression: (d) => ({
    inputs: [
      d.tensor([2, 9, 4], 0, 1),
      d.tensor([2, 3, 9]),
      longs([d.int(0, 12)]),
      d.maybe(floats([0.2])),
      d.maybe(floats([0.1])),
    ],
    attrs: {center_point_box: d.int(0, 1)},
  }),
  Pad: (d) => {
    const shape = d.ints(d.int(1, 4), 4, 5);
    const axes = d.maybe(d.axes(shape.length));
    const mode = d.pick('constant', 'edge', 'reflect', 'wrap');
    const pads = d.ints(2 * (axes ?? shape).length, mode === 'wrap' ? 0 : -1, 2);
    return {inputs: [d.tensor(shape), longs(pads), d.maybe(floats(3)), axes && longs(axes)], attrs: {mode}};
  },
  Slice: (d) => {
    const shape = d.ints(d.int(1, 3), 1, 6);
    const axes = d.axes(shape.length);
    const ends = () =>
      longs(axes.map(() => d.pick<number | bigint>(...d.ints(6, -7, 7), 2n ** 63n - 1n, -(2n ** 63n))));
    return {
      inputs: [
        d.tensor(shape),
        ends(),
        ends(),
        longs(axes),
        d.maybe(longs(axes.map(() => d.pick(1, 2, -1, -3)))),
      ],
    };
  },
  Gather: (d) => ({
    inputs: [d.tensor([3, 4, 3]), d.tensor(d.ints(d.int(0, 2), 1, 2), -3, 2, 'int64')],
    attrs: {axis: d.axis(3)},
  }),
  GatherElements: (d) => ({
    inputs: [d.tensor([3, 4, 3]), d.tensor(d.ints(3, 1, 3), -3, 2, 'int64')],
    attrs: {axis: d.axis(3)},
  }),
  GatherND: (d) => ({
    inputs: [d.tensor([2, 3, 4, 3]), d.tensor([2, 3, d.int(1, 2)], -2, 1, 'int64')],
    attrs: {batch_dims: d.int(0, 2)},
  }),
  ScatterElements: (d) => {
    const shape = d.ints(3, 1, 3);
    return {
      inputs: [d.tensor([3, 4, 3]), d.tensor(shape, -3, 2, 'int64'), d.tensor(shape)],
      attrs: {axis: d.axis(3), reduction: d.pick('none', 'add', 'mul', 'max', 'min')},
    };
  },
  ScatterND: (d) => {
    const depth = d.int(1, 3);
    return {
      inputs: [
        d.tensor([3, 4, 3]),
        d.tensor([2, 2, depth], -3, 2, 'int64'),
        d.tensor([2, 2, ...[3, 4, 3].slice(depth)]),
      ],
      attrs: {reduction: d.pick('add', 'mul', 'max', 'min')},
    };
  },
  Reduce: (d) => {
    const op = `Reduce${d.pick('Sum', 'Mean', 'Prod', 'Max', 'Min', 'L1', 'L2', 'SumSquare', 'LogSumExp')}`;
    const x = d.tensor(
      d.ints(3, 1, 3),
      -3,
      3,
      op === 'ReduceLogSumExp' ? 'float32' : d.pick('float32', 'int32'),
    );
    const [axes, keepdims] = [d.maybe(d.axes(3)), d.int(0, 1)];
    return d.int(0, 1)
      ? {op, opset: 11, inputs: [x], attrs: {axes, keepdims}}
      : {op, inputs: [x, axes && longs(axes)], attrs: {keepdims, noop_with_empty_axes: d.int(0, 1)}};
  },
  Softmax: (d) => ({
    op: d.pick('Softmax', 'LogSoftmax', 'Hardmax'),
    opset: d.pick(11, 13),
    inputs: [d.tensor([2, 3, 4])],
    attrs: {axis: d.maybe(d.axis(3))},
  }),
  TopK: (d) => ({
    inputs: [d.tensor([3, 4, 3], -3, 3, d.pick('float32', 'int64')), longs([d.int(1, 3)])],
    attrs: {axis: d.axis(3), largest: d.int(0, 1)},
    outputs: 2,
  }),
  Unique: (d) => ({
    inputs: [d.tensor([3, 2, 2], 0, 1, 'int64')],
    attrs: {axis: d.maybe(d.axis(3)), sorted: d.int(0, 1)},
    outputs: 4,
  }),
  MatMul: (d) => ({
    inputs: [d.tensor(d.pick([3], [2, 3], [2, 1, 4, 3])), d.tensor(d.pick([3], [3, 2], [5, 3, 1]))],
  }),
  Integers: (d) => {
    const [type, low, high] = d.pick(...SMALL_TYPES);
    const op = d.pick('Add', 'Sub', 'Mul', 'Div', 'Mod', 'BitwiseOr', 'BitwiseXor');
    const divisors = value(type, [3, 7, low ? -5 : 5, high]);
    return {
      op,
      inputs: [d.tensor([5, 4], low, high, type), divisors],
      attrs: {fmod: op === 'Mod' ? d.int(0, 1) : undefined},
    };
  },
  Cast: (d) => ({
    inputs: [d.tensor([9], -999, 999, d.pick('int32', 'int64'))],
    attrs: {to: d.pick(1, 2, 3, 4, 5, 6, 7, 9, 11)},
  }),
  DFT: (d) => {
    const [parts, inverse] = [d.int(1, 2), d.int(0, 1)];
    const onesided = parts === 1 + inverse ? d.int(0, 1) : 0;
    return {
      inputs: [
        d.tensor([2, d.int(2, 6), 4, parts]),
        inverse && onesided ? undefined : d.maybe(longs(d.int(3, 8))),
        longs(d.pick(1, -2)),
      ],
      attrs: {inverse, onesided},
    };
  },
  RNN: recurrent(1, 1, 1, () => ({})),
  GRU: recurrent(3, 1, 2, (d) => ({linear_before_reset: d.int(0, 1)})),
  LSTM: recurrent(4, 2, 3, (d) => ({input_forget: d.int(0, 1)})),
};
