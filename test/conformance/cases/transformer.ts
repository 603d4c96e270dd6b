import {TAME} from '../draw-window.js';
import type {CaseMaker, Draw} from '../draw.js';

export const Gelu: CaseMaker = (draw) => ({
  inputs: {
    x: draw.tensor(draw.shape(), 'float32', draw.chance(0.3) && !draw.smooth ? {low: -30, high: 30} : {}),
  },
});

const norm: CaseMaker = (draw) => {
  const width = draw.smooth ? draw.int(3, 5) : draw.int(1, draw.pick([5, 70, 300]));
  const x = draw.tensor([...draw.shape(0, 2), width], 'float32', TAME);
  const optional = () => (draw.chance(0.7) ? draw.tensor([width], 'float32', TAME) : undefined);
  return {
    inputs: {x, scale: optional(), offset: optional()},
    attrs: {epsilon: draw.pick([1e-3, 0.1])},
    tolerance: 1e-4,
  };
};
export const [LayerNorm, RmsNorm] = [norm, norm];

export const RotaryEmbedding: CaseMaker = (draw) => {
  const [outer, half] = [draw.shape(0, 3), draw.int(1, draw.smooth ? 2 : 20)];
  const table = () => draw.tensor([...draw.broadcastable(outer), half * draw.int(1, 2)], 'float32', TAME);
  return {inputs: {x: draw.tensor([...outer, 2 * half], 'float32', TAME), cos: table(), sin: table()}};
};

/** A bias that hides some keys, and now and then all those of a query. */
function drawBias(draw: Draw, scores: number[]) {
  const bias = draw.tensor(draw.broadcastable(scores), 'float32', TAME);
  const share = draw.smooth ? 0 : draw.pick([0, 0.3, 0.9]);
  return {...bias, values: bias.values.map((value) => (draw.chance(share) ? -Infinity : value))};
}

export const Attention: CaseMaker = (draw) => {
  const length = (most: number) => draw.int(1, draw.smooth ? 3 : draw.pick([3, most]));
  const [batch, groups] = [draw.int(1, 2), draw.int(1, 2)];
  const [heads, queries, keys, size] = [groups * draw.int(1, 2), length(30), length(150), length(20)];
  const headsLast = ['query', 'key', 'value', 'output'].filter(() => draw.chance(0.3));
  const headed = (name: string, count: number, places: number, width: number) =>
    draw.tensor(
      headsLast.includes(name) ? [batch, places, count, width] : [batch, count, places, width],
      'float32',
      TAME,
    );
  const isCausal = draw.chance(0.4);
  return {
    inputs: {
      query: headed('query', heads, queries, size),
      key: headed('key', groups, keys, size),
      value: headed('value', groups, keys, length(40)),
      bias: draw.chance() ? drawBias(draw, [batch, heads, queries, keys]) : undefined,
    },
    attrs: {
      scale: draw.pick([0.25, 1]),
      causalOffset: isCausal ? draw.pick([0, keys - queries]) : undefined,
      window: isCausal && draw.chance() ? draw.int(1, keys) : undefined,
      allowsBlindQueries: draw.smooth || draw.chance(),
      headsLast,
    },
    tolerance: 1e-4,
  };
};
