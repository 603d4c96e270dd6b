// Seeded blocks of a transformer, spelled out as exporters do. One choice in five makes a near miss of a kernel.
import * as tf from 'tenonjs';
import {toTensor} from '../conformance/compare.js';
import {Draw} from '../conformance/draw.js';

type Part = (x: tf.Tensor, draw: Draw) => tf.Tensor;

const values = (draw: Draw, shape: number[]) =>
  toTensor(draw.tensor(shape, 'float32', {low: -1, high: 1, awkward: false}));
const mostly = <T>(draw: Draw, usual: T, ...others: T[]) => (draw.chance(0.8) ? usual : draw.pick(others));

const gelu: Part = (x, draw) => {
  const inner = mostly(draw, x, tf.neg(x));
  const twice = tf
    .erf(draw.chance() ? inner.div(Math.SQRT2) : inner.mul(mostly(draw, Math.SQRT1_2, 0.7)))
    .add(mostly(draw, 1, 2));
  const half = mostly(draw, 0.5, 0.51);
  return draw.pick([
    () => x.mul(twice).mul(half),
    () => twice.mul(x.mul(half)),
    () => x.mul(twice.mul(half)),
  ])();
};

const norm: Part = (x, draw) => {
  const axis = () => mostly<number | number[]>(draw, -1, -2, [-1, -2]);
  const centered = draw.chance() ? x.sub(x.mean(axis(), true)) : x;
  const squares = draw.pick([
    () => centered.square(),
    () => centered.pow(mostly(draw, 2, 4)),
    () => centered.mul(centered),
  ])();
  const spread = squares.mean(axis(), true).add(0.1);
  const scale = values(draw, mostly(draw, x.shape.slice(-1), x.shape.slice(-2), [x.shape.at(-2), 1]));
  const y = mostly(draw, centered, x);
  return draw.pick([
    () => y.div(spread.sqrt()).mul(scale),
    () => y.mul(spread.rsqrt().mul(scale)),
    () => y.mul(spread.rsqrt()),
  ])();
};

const rotary: Part = (x, draw) => {
  const [low, high] = tf.split(x, 2, -1);
  const turned = tf.concat(mostly(draw, [high.neg(), low], [low.neg(), high], [low, high.neg()]), -1);
  const table = () => values(draw, mostly(draw, x.shape.slice(-2), [x.shape.at(-2), 1]));
  return x.mul(table()).add(turned.mul(table()));
};

const attention: Part = (x, draw) => {
  const [batch, length, heads, size] = x.shape;
  const groups = draw.pick([heads, heads / 2]);
  const shared = (y: tf.Tensor) => {
    const few = y.slice(0, [-1, -1, groups]).transpose([0, 2, 1, 3]);
    const repeated = mostly(
      draw,
      few.expandDims(2).tile([1, 1, heads / groups, 1, 1]),
      few.tile([1, heads / groups, 1, 1]),
    );
    return repeated.reshape([batch, heads, length, size]);
  };
  const [query, key, value] = [x.transpose([0, 2, 1, 3]).mul(0.7), shared(x.sin()), shared(x.cos())];
  const bias = values(draw, draw.broadcastable([batch, heads, length, length]));
  if (draw.chance(0.3)) return tf.attention(query, key, value, {bias}).transpose([0, 2, 1, 3]);
  let scores = draw.chance() ? query.matMul(key, false, true) : query.matMul(key.transpose([0, 1, 3, 2]));
  if (draw.chance()) scores = scores.div(mostly(draw, 2, -2));
  if (draw.chance()) scores = scores.add(bias);
  if (draw.chance(0.2)) scores = scores.mul(3);
  if (draw.chance()) scores = tf.where(bias.greater(-0.5), scores, mostly(draw, -3e38, -1));
  return tf
    .softmax(scores)
    .matMul(value, mostly(draw, false, true))
    .transpose([0, 2, 1, 3]);
};

/** The same as `randomProgram` gives. */
export function randomBlock(seed: string) {
  const setup = new Draw(seed);
  const shape = [setup.int(1, 2), setup.int(1, 7), 2 * setup.int(1, 2), 2 * setup.int(1, 4)];
  const fn = (input: tf.Tensor) => {
    const draw = new Draw(`${seed} parts`);
    const made = [input];
    for (const part of draw.shuffle([gelu, norm, rotary, attention])) made.push(part(made.at(-1), draw));
    return [made.at(-1), ...made.filter(() => draw.chance(0.2))];
  };
  return {fn, makeInput: () => values(setup, shape)};
}
