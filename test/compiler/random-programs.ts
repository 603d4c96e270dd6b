// Seeded random functions of tensors, rich in the patterns that the passes look for and in near misses of them.
import * as tf from 'tenonjs';
import {Draw} from '../conformance/draw.js';

type Step = (x: tf.Tensor, draw: Draw, earlier: tf.Tensor[]) => tf.Tensor | tf.Tensor[] | false;

/** Draws for a program whose tensors each have a magnitude of their own, from 1e-8 to 1e9. */
class WideDraw extends Draw {}

function values(draw: Draw, shape: number[], low = -1, high = 1) {
  const magnitude = () => (draw instanceof WideDraw && draw.chance() ? 10 ** draw.int(-8, 9) : 1);
  const byChannel = Array.from({length: draw instanceof WideDraw && draw.chance(0.3) ? 3 : 1}, magnitude);
  return tf.tensor(
    Array.from(
      {length: shape.reduce((a, b) => a * b, 1)},
      (_, at) => byChannel[at % byChannel.length] * (low + (high - low) * draw.random()),
    ),
    shape,
  );
}

const axisOf = (x: tf.Tensor, draw: Draw) => draw.int(0, x.rank - 1);
const pair = (draw: Draw, most = 2): [number, number] => [draw.int(0, most), draw.int(0, most)];
const anotherLike = (x: tf.Tensor, draw: Draw, earlier: tf.Tensor[]) =>
  draw.pick(earlier.filter(({shape}) => `${shape}` === `${x.shape}`).concat(x));

const groupsOf = (x: tf.Tensor, draw: Draw) =>
  draw.pick([1, 2, 3, 4].filter((groups) => x.shape[3] % groups === 0));

function convolve(x, draw: Draw, strides = draw.int(1, 2)) {
  const [height, width] = [1, 2].map((axis) => draw.int(1, Math.min(3, x.shape[axis])));
  const pad = draw.pick(['valid', 'same', 1, [[0, 0], pair(draw), pair(draw), [0, 0]]]) as never;
  const isDepthwise = draw.chance(0.4);
  const groups = isDepthwise ? 1 : groupsOf(x, draw);
  const filter = values(draw, [height, width, x.shape[3] / groups, groups * draw.int(1, 3)], -0.5, 0.5);
  return (isDepthwise ? tf.depthwiseConv2d : tf.conv2d)(x, filter as tf.Tensor4D, strides, pad);
}

function affine(x: tf.Tensor, draw: Draw) {
  const shape = draw.pick([
    [],
    [1],
    x.shape.slice(-1),
    x.shape.slice(-1),
    x.shape.map((length) => draw.pick([1, length])),
  ]);
  const by = values(draw, shape, 0.5, 1.5);
  return draw.pick([
    () => tf.add(x, by),
    () => tf.add(by, x),
    () => tf.sub(x, by),
    () => tf.sub(by, x),
    () => tf.mul(x, by),
    () => tf.mul(by, x),
    () => tf.div(x, by),
    () => tf.div(by, tf.add(tf.abs(x), 1)),
  ])();
}

const padded = (x: tf.Tensor, draw: Draw, axes: number[]) =>
  tf.pad(
    x,
    x.shape.map((_, axis) => (axes.includes(axis) ? pair(draw) : [0, 0])),
    draw.pick([0, 0, 0, 0.5]),
  );

const STEPS: Record<string, Step> = {
  affine,
  convolution: (x, draw) => x.rank === 4 && convolve(x, draw),
  scaledConvolution: (x, draw) => x.rank === 4 && affine(affine(convolve(affine(x, draw), draw), draw), draw),
  paddedConvolution: (x, draw) =>
    x.rank === 4 &&
    convolve(
      padded(
        x,
        draw,
        draw.pick([
          [1, 2],
          [1, 2],
          [1, 3],
        ]),
      ),
      draw,
    ),
  transposedConvolution: (x, draw) =>
    x.rank === 4 &&
    affine(
      tf.conv2dTranspose(
        affine(x, draw) as tf.Tensor4D,
        values(draw, [2, 2, 3, x.shape[3]]) as tf.Tensor4D,
        [x.shape[0], x.shape[1] * 2, x.shape[2] * 2, 3 * groupsOf(x, draw)],
        2,
        'same',
      ),
      draw,
    ),
  atrous(x, draw) {
    if (x.rank !== 4) return false;
    const block = [draw.int(1, 3), draw.int(2, 3)];
    const paddings = block.map((size, axis) => {
      const before = draw.int(0, 3);
      return [before, 3 * size - ((x.shape[axis + 1] + before) % size)];
    });
    const y = convolve(tf.spaceToBatchND(x, block, paddings), draw, draw.pick([1, 1, 1, 2]));
    return tf.batchToSpaceND(
      y,
      block,
      block.map((size) => [draw.int(0, 1) * (size > 1 ? 1 : 0), 0]),
    );
  },
  batchNorm(x, draw) {
    const vector = (low: number) => values(draw, x.shape.slice(-1), low, 1);
    return x.rank > 0 && tf.batchNorm(x, vector(-1), vector(0.5), vector(-1), vector(-1));
  },
  product(x, draw) {
    if (x.rank < 2) return false;
    const [transposeA, transposeB] = [draw.chance(0.2), draw.chance()];
    const shape = [x.shape.at(transposeA ? -2 : -1), draw.int(1, 4)];
    const batch = draw.chance(0.2) ? x.shape.slice(0, -2) : [];
    const weights = values(draw, [...batch, ...(transposeB ? shape.reverse() : shape)], -0.5, 0.5);
    return affine(tf.matMul(affine(x, draw), weights, transposeA, transposeB), draw);
  },
  activation: (x, draw) => draw.pick([tf.relu, tf.tanh, tf.sigmoid, tf.neg])(x),
  hardSwish: (x) => tf.tanh(tf.div(tf.mul(x, tf.relu6(tf.add(x, 3))), 6)),
  select: (x, draw, earlier) => tf.where(tf.greater(tf.abs(x), -1), x, anotherLike(x, draw, earlier)),
  residual: (x, draw, earlier) => draw.pick([tf.add, tf.sub, tf.maximum])(x, anotherLike(x, draw, earlier)),
  repeat: (x, draw) =>
    tf.sub(tf.clipByValue(x, -Infinity, 0.3), tf.clipByValue(x, draw.pick([-Infinity, -0.2]), 0.3)),
  paddedPool(x, draw) {
    if (x.rank !== 4) return false;
    const y = tf.pad(x, [[0, 0], pair(draw), [1, 1], [0, 0]], draw.pick([-Infinity, -Infinity, 0]));
    return tf.maxPool(
      y as tf.Tensor4D,
      [Math.min(y.shape[1], 3), 3],
      draw.int(1, 2),
      draw.pick(['same', 'valid'] as const),
    );
  },
  resized(x, draw) {
    if (x.rank !== 4) return false;
    const resize = draw.pick([tf.image.resizeBilinear, tf.image.resizeNearestNeighbor]);
    const y = resize(x as tf.Tensor4D, [x.shape[1] + draw.int(0, 3), 2 * x.shape[2]], false, draw.chance());
    return draw.chance(0.3)
      ? convolve(y, draw)
      : tf.conv2d(y, values(draw, [1, 1, x.shape[3], 2]) as tf.Tensor4D, 1, 'same');
  },
  gated: (x, draw) =>
    x.rank === 4 &&
    convolve(tf.mul(tf.sigmoid(tf.mean(x, [0, 1, 2], draw.chance())), tf.tile(x, [1, 3, 2, 1])), draw),
  stack: (x, draw, earlier) =>
    x.rank < 5 &&
    tf.stack([tf.neg(x), anotherLike(x, draw, earlier)].slice(draw.int(0, 1)), draw.int(0, x.rank)),
  unstack: (x, draw) => x.rank > 1 && tf.unstack(x, draw.pick([0, axisOf(x, draw)])).slice(0, 3),
  pool: (x) => x.rank === 4 && tf.maxPool(x as tf.Tensor4D, 2, 1, 'same'),
  transpose: (x, draw) => tf.transpose(x, draw.shuffle([...x.shape.keys()])),
  between(x, draw, earlier) {
    const perm = draw.shuffle([...x.shape.keys()]);
    const step =
      STEPS[draw.pick(['affine', 'hardSwish', 'pad', 'concat', 'split', 'slice', 'reduce', 'reshape'])];
    const [y] = [step(tf.transpose(x, perm), draw, earlier) || x].flat();
    return y.rank === x.rank
      ? tf.transpose(
          y,
          perm.map((_, axis) => perm.indexOf(axis)),
        )
      : y;
  },
  reshape(x, draw) {
    const at = draw.int(0, x.rank);
    const shape = [...x.shape];
    if (x.rank > 4 || draw.chance(0.4)) shape.splice(Math.max(0, at - 2), 2, -1);
    else if (shape[at] % 2 === 0) shape.splice(at, 1, 2, -1);
    else shape.splice(at, 0, 1);
    return tf.reshape(x, shape);
  },
  image: (x, draw) =>
    tf.reshape(x, [1, draw.pick([1, x.shape[0] ?? 1]), -1, x.rank > 1 ? x.shape.at(-1) : 1]),
  pad: (x, draw) => x.rank > 0 && padded(x, draw, [axisOf(x, draw)]),
  concat: (x, draw, earlier) =>
    x.rank > 0 &&
    tf.concat(
      [x, anotherLike(x, draw, earlier), tf.tanh(x)].slice(draw.int(0, 1)),
      draw.pick([0, -1, axisOf(x, draw)]),
    ),
  split(x, draw) {
    const axis = axisOf(x, draw);
    return x.shape[axis] > 1 && tf.split(x, [1, x.shape[axis] - 1], axis);
  },
  slice: (x, draw) =>
    x.rank > 0 &&
    tf.slice(
      x,
      x.shape.map((length) => (draw.chance(0.3) ? draw.int(0, length - 1) : 0)),
    ),
  reduce: (x, draw) => x.rank > 1 && draw.pick([tf.mean, tf.max, tf.min])(x, axisOf(x, draw), draw.chance()),
};

/** A function of one tensor, and a maker of arguments for it. Each call of the function makes the same calls. */
export function randomProgram(seed: string, isWide = false) {
  const Kind = isWide ? WideDraw : Draw;
  const setup = new Kind(seed);
  const shape = [setup.int(1, 2), setup.int(2, 6), setup.int(2, 6), setup.int(1, 4)];
  // Some wide programs take data that hardly leaves its mean, and start by normalising it.
  const center = isWide && setup.chance(0.4) ? (1 + setup.random()) * 10 ** setup.int(-2, 9) : 0;
  const spread = center * 10 ** setup.int(-7, -2);
  const fn = (input: tf.Tensor) => {
    const draw = new Kind(`${seed} steps`);
    const made = [center ? convolve(tf.div(tf.sub(input, center), spread), draw) : input];
    for (let left = draw.int(2, isWide ? 6 : 14); left > 0; left--) {
      const x = draw.chance(0.8) ? made.at(-1) : draw.pick(made);
      const results = [draw.pick(Object.values(STEPS))(x, draw, made) || []].flat();
      made.push(...results.filter(({size}) => size > 0 && size < 1500));
    }
    return [made.at(-1), ...made.filter(() => draw.chance(0.2))];
  };
  const makeInput = () =>
    center ? tf.add(tf.mul(values(new Draw(seed), shape), spread), center) : values(setup, shape);
  return {fn, makeInput};
}
