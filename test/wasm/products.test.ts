// Shapes wide enough to cross tiles, panels and blocks, eager and compiled, against the cpu backend.
import * as tf from 'tenonjs';
import {describe, expect, it} from 'vitest';
import {toTensor} from '../conformance/compare.js';
import {Draw, type TensorData} from '../conformance/draw.js';
import {expectClose} from '../support/closeness.js';

const ROUNDS = Number(process.env.ROUNDS ?? 30);

interface Problem {
  /** The first is the compiled function's input. Each of the others may be one, or a constant. */
  operands: TensorData[];
  compute(...operands: any[]): tf.Tensor;
}

const values = (draw: Draw, shape: number[]) =>
  draw.tensor(shape, 'float32', {low: -1, high: 1, awkward: false});

/** Adds one of the usual endings: a bias, a residual, an activation. */
function withEnding(draw: Draw, {operands, compute}: Problem): Problem {
  const {shape} = tf.tidy(() => ({shape: compute(...operands.map(toTensor)).shape}));
  const endings = [
    (y: tf.Tensor) => y,
    (y: tf.Tensor, bias: tf.Tensor) => tf.relu6(tf.add(y, bias)),
    (y: tf.Tensor, bias: tf.Tensor, other: tf.Tensor) => tf.relu(tf.add(tf.neg(other), tf.add(bias, y))),
    (y: tf.Tensor, bias: tf.Tensor) => tf.mul(y, tf.sigmoid(tf.add(y, bias))),
    (y: tf.Tensor, bias: tf.Tensor) => tf.leakyRelu(tf.prelu(tf.mul(y, 0.5), bias), 0.3),
  ];
  const ending = draw.pick(endings);
  return {
    operands: [...operands, values(draw, shape.slice(-1)), values(draw, shape)],
    compute: (...all) => ending(compute(...all), all.at(-2), all.at(-1)),
  };
}

function drawWindow(draw: Draw) {
  const dilated = draw.chance(0.2);
  const pair = (low: number, high: number) => [draw.int(low, high), draw.int(low, high)] as [number, number];
  const filter = draw.pick([[1, 1], [3, 3], [3, 3], [5, 5], pair(1, 8)]);
  const dilations = dilated ? pair(1, 3) : pair(1, 1);
  const size = filter.map((length, axis) => (length - 1) * dilations[axis] + draw.int(1, 14));
  const pad: any = draw.pick(['same', 'same', 'valid', [[0, 0], pair(0, 3), pair(0, 3), [0, 0]]]);
  return {
    filter,
    dilations,
    size,
    pad,
    strides: dilated || draw.chance() ? pair(1, 1) : pair(1, 3),
    batch: draw.int(1, 2),
  };
}

const PROBLEMS: Record<string, (draw: Draw) => Problem> = {
  matMul(draw) {
    const [rows, depth, columns] = draw.chance(0.1)
      ? [draw.int(1, 30), 1100, draw.int(30, 90)]
      : [draw.int(1, 22), draw.int(0, 20), draw.int(1, 41)];
    const [transposeA, transposeB] = [draw.chance(), draw.chance()];
    const batch = draw.shape(0, 2, {empty: false}).map((length) => Math.min(length, 3));
    const a = values(draw, [...draw.broadcastable(batch), ...(transposeA ? [depth, rows] : [rows, depth])]);
    const b = values(draw, [
      ...draw.broadcastable(batch),
      ...(transposeB ? [columns, depth] : [depth, columns]),
    ]);
    return {operands: [a, b], compute: (a, b) => tf.matMul(a, b, transposeA, transposeB)};
  },
  conv2d(draw) {
    const {filter, dilations, size, pad, strides, batch} = drawWindow(draw);
    const [from, to] = [draw.pick([1, 3, 5, 16, 21]), draw.int(1, 26)];
    return {
      operands: [values(draw, [batch, ...size, from]), values(draw, [...filter, from, to])],
      compute: (x, w) => tf.conv2d(x, w, strides, pad, 'NHWC', dilations),
    };
  },
  'a 3×3 conv2d with many channels'(draw) {
    const [from, to] = [draw.int(8, 30), draw.chance(0.1) ? draw.int(65, 80) : draw.int(8, 30)];
    const pad = draw.pick(['same', 'valid', 2] as const);
    return {
      operands: [
        values(draw, [draw.int(1, 2), draw.int(3, 17), draw.int(7, 17), from]),
        values(draw, [3, 3, from, to]),
      ],
      compute: (x, w) => tf.conv2d(x, w, 1, pad),
    };
  },
  'a first layer, whose borders are read in place'(draw) {
    const {dilations, pad, strides} = drawWindow(draw);
    const [channels, side] = [draw.pick([1, 3]), draw.int(2, 5)];
    return {
      operands: [
        values(draw, [1, draw.int(40, 60), draw.int(40, 60), channels]),
        values(draw, [side, side, channels, draw.int(3, 9)]),
      ],
      compute: (x, w) => tf.conv2d(x, w, strides, pad, 'NHWC', dilations),
    };
  },
  'a conv2d with one or two filters'(draw) {
    const {filter, dilations, size, pad, strides, batch} = drawWindow(draw);
    const from = 4 * draw.int(1, 3);
    return {
      operands: [values(draw, [batch, ...size, from]), values(draw, [...filter, from, draw.int(1, 2)])],
      compute: (x, w) => tf.conv2d(x, w, strides, pad, 'NHWC', dilations),
    };
  },
  'weights that are mostly zero'(draw) {
    const [from, to] = [draw.int(30, 70), draw.int(30, 70)];
    const w = values(draw, [1, 1, from, to]);
    w.values = w.values.map((value) => (draw.chance(0.85) ? 0 : value));
    const strides = draw.int(1, 2);
    return {
      operands: [values(draw, [1, draw.int(1, 5), draw.int(14, 40), from]), w],
      compute: (x, w) => tf.conv2d(x, w, strides, 'same'),
    };
  },
  depthwiseConv2d(draw) {
    const {filter, dilations, size, pad, strides, batch} = drawWindow(draw);
    const channels = draw.int(1, 14);
    return {
      operands: [
        values(draw, [batch, ...size, channels]),
        values(draw, [...filter, channels, draw.pick([1, 1, 1, 2])]),
      ],
      compute: (x, w) => tf.depthwiseConv2d(x, w, strides, pad, 'NHWC', dilations),
    };
  },
  'depthwise and then pointwise'(draw) {
    const {operands, compute} = withEnding(draw, PROBLEMS.depthwiseConv2d(draw));
    const mixing = values(draw, [1, 1, operands.at(-2)!.shape[0], draw.int(1, 20)]);
    return {
      operands: [...operands, mixing],
      compute: (...all) => tf.conv2d(compute(...all.slice(0, 4)) as tf.Tensor4D, all[4], 1, 'same'),
    };
  },
  'the gradients of conv2d'(draw) {
    const {operands, compute} = PROBLEMS.conv2d(draw);
    const which = draw.int(0, 1);
    return {
      operands,
      compute: (x, w) => tf.mul(tf.grads((x, w) => tf.mean(tf.square(compute(x, w))))([x, w])[which], 100),
    };
  },
};

describe('wasm gives what cpu gives', () => {
  it.each(Object.keys(PROBLEMS))('for %s', async (name) => {
    for (let round = 0; round < ROUNDS; round++) {
      const draw = new Draw(`${name} ${round}`);
      await tf.setBackend('cpu');
      const {operands, compute} = withEnding(draw, PROBLEMS[name](draw));
      const expected = tf.tidy(() => compute(...operands.map(toTensor)).dataSync());
      await tf.setBackend('wasm');
      const tensors = operands.map(toTensor);
      const inputs = draw.pick([1, tensors.length]);
      const compiled = tf.jit((...given: tf.Tensor[]) => compute(...given, ...tensors.slice(inputs)));
      for (const run of [() => compute(...tensors), () => compiled(...tensors.slice(0, inputs))]) {
        const shapes = `round ${round}: ${operands.map(({shape}) => `[${shape}]`)} ${run}`;
        expect(
          () =>
            expectClose(
              tf.tidy(() => run().dataSync()),
              expected,
              3e-4,
            ),
          shapes,
        ).not.toThrow();
      }
      compiled.dispose();
      tf.dispose(tensors);
    }
  });
});
