import type {Draw} from '../../../conformance/draw.js';
import {float, value} from '../build.js';
import {type Cases, filled, flag, levels, reals, whole} from './drawing.js';

const dims = (draw: Draw, rank: number) => Array.from({length: rank}, () => draw.int(1, 5));
const maybe = <T>(draw: Draw, given: T) => (draw.chance() ? given : undefined);
const epsilon = (draw: Draw) => maybe(draw, 0.01);

function norm(draw: Draw, hasBias: boolean, outputs: string) {
  const shape = dims(draw, draw.int(1, 4)).map((length) => length + 1);
  const axis = draw.int(-shape.length, shape.length - 1);
  const inputs = [
    reals(draw, shape, 0, 9),
    reals(draw, shape.slice(axis)),
    hasBias && reals(draw, shape.slice(axis)),
  ];
  return {
    inputs,
    attrs: {axis, epsilon: epsilon(draw), stash_type: maybe(draw, 1)},
    outputs,
    opset: 23,
    tolerance: 1e-3,
  };
}

function skipNorm(draw: Draw, vectors: number) {
  const shape = [...dims(draw, 2), draw.int(3, 20)];
  const skip = draw.pick([shape, [1, ...shape.slice(1)], shape.slice(1)]);
  const rest = Array.from(
    {length: vectors},
    (_, at) => (at === 0 || draw.chance()) && reals(draw, shape.slice(-1)),
  );
  return {
    inputs: [reals(draw, shape), reals(draw, skip), ...rest],
    attrs: {epsilon: epsilon(draw)},
    outputs: draw.pick(['y', 'y - - total']),
  };
}

function activation(draw: Draw, hasBias: boolean, attrs = {}) {
  const shape = dims(draw, draw.int(1, 3));
  return {inputs: [reals(draw, shape, -8, 8), hasBias && reals(draw, shape.slice(-1))], attrs};
}

/** Zeros and ones, or lengths, which leave each row of the batch its first key. */
function keyMask(draw: Draw, batch: number, queries: number, keys: number) {
  const ones = (shape: number[]) => filled('int32', shape, (at) => Number(at % keys === 0 || draw.chance()));
  return draw.pick([
    undefined,
    whole(draw, 'int32', [batch], 1, keys),
    ones([batch, keys]),
    ones([batch, queries, keys]),
  ]);
}

function embedding(draw: Draw, make: (shape: number[]) => any) {
  const [batch, length, width] = [...dims(draw, 2), draw.int(3, 9)];
  const ids = (count: number) => whole(draw, 'int32', [batch, length], 0, count - 1);
  const hasSegments = draw.chance();
  const mask = maybe(
    draw,
    filled('int32', [batch, length], (at) => Number(at % length < 2)),
  );
  const tables = [
    make([9, width]),
    make([7, width]),
    hasSegments && make([2, width]),
    make([width]),
    make([width]),
  ];
  return {inputs: [ids(9), hasSegments && ids(2), ...tables, mask], tables, positions: ids(7)};
}

export const TRANSFORMER_CASES: Cases = {
  LayerNormalization: (draw) => norm(draw, draw.chance(), 'y mean inverse'),
  RMSNormalization: (draw) => norm(draw, false, 'y'),
  SimplifiedLayerNormalization: (draw) => norm(draw, false, 'y'),
  'com.microsoft.SkipLayerNormalization': (draw) => skipNorm(draw, 3),
  'com.microsoft.SkipSimplifiedLayerNormalization': (draw) => skipNorm(draw, 2),
  'com.microsoft.EmbedLayerNormalization'(draw) {
    const {inputs, positions} = embedding(draw, (shape) => reals(draw, shape));
    return {
      inputs: [...inputs, maybe(draw, positions)],
      attrs: {epsilon: epsilon(draw)},
      outputs: 'y lengths total',
    };
  },
  'com.microsoft.QEmbedLayerNormalization'(draw) {
    const {inputs, tables} = embedding(draw, (shape) => levels(draw, 'uint8', shape));
    const scales = tables.map((table) => table && reals(draw, [], 0.01, 0.02));
    const zeros = tables.map((table) => table && levels(draw, 'uint8', []));
    return {inputs: [...inputs, ...scales, ...zeros], attrs: {epsilon: epsilon(draw)}, outputs: 'y lengths'};
  },

  Gelu: (draw) => activation(draw, false, {approximate: draw.pick([undefined, 'none', 'tanh'])}),
  'com.microsoft.Gelu': (draw) => activation(draw, false),
  'com.microsoft.BiasGelu': (draw) => activation(draw, true),
  'com.microsoft.FastGelu': (draw) => activation(draw, draw.chance()),
  'com.microsoft.QuickGelu': (draw) => activation(draw, false, {alpha: maybe(draw, float(1))}),

  RotaryEmbedding(draw) {
    const [batch, heads, length, pairs] = dims(draw, 4);
    const [size, hasIds] = [2 * (pairs + draw.int(0, 2)), draw.chance()];
    const x = reals(draw, draw.chance() ? [batch, heads, length, size] : [batch, length, heads * size]);
    const tables = [0, 1].map(() => reals(draw, hasIds ? [9, pairs] : [batch, length, pairs]));
    return {
      inputs: [x, ...tables, hasIds && whole(draw, 'int64', [batch, length], 0, 8)],
      attrs: {
        num_heads: heads,
        interleaved: flag(draw),
        rotary_embedding_dim: size > 2 * pairs ? 2 * pairs : 0,
      },
      opset: 23,
    };
  },
  'com.microsoft.RotaryEmbedding'(draw) {
    const [batch, heads, length, pairs] = dims(draw, 4);
    const size = 2 * (pairs + draw.pick([0, 0, 2]));
    const x = reals(draw, draw.chance() ? [batch, heads, length, size] : [batch, length, heads * size]);
    const ids = whole(draw, 'int64', draw.pick([[1], [batch, length]]), 0, 4);
    const partly = size > 2 * pairs && {num_heads: heads, rotary_embedding_dim: 2 * pairs};
    return {
      inputs: [x, ids, reals(draw, [9, pairs]), reals(draw, [9, pairs])],
      attrs: {interleaved: flag(draw), ...partly},
    };
  },

  Attention(draw) {
    const [batch, groups, queries, fresh, size, valueSize] = dims(draw, 6);
    const [heads, past, isFlat] = [groups * draw.int(1, 3), draw.pick([0, 0, 1, 3]), draw.chance()];
    const part = (count: number, length: number, width: number) =>
      reals(draw, isFlat ? [batch, length, count * width] : [batch, count, length, width], -2, 2);
    const shape = [draw.pick([1, batch]), draw.pick([1, heads]), queries, past + fresh].slice(draw.int(0, 2));
    const mask = draw.pick([undefined, reals(draw, shape), whole(draw, 'bool', shape, 0, 1)]);
    const cache = [size, valueSize].map((width) => past > 0 && reals(draw, [batch, groups, past, width]));
    const lengths = !past && draw.chance(0.4) && whole(draw, 'int64', [batch], 1, fresh);
    const mode = draw.int(0, 3);
    return {
      inputs: [
        part(heads, queries, size),
        part(groups, fresh, size),
        part(groups, fresh, valueSize),
        mask,
        ...cache,
        lengths,
      ],
      attrs: {
        ...(isFlat && {q_num_heads: heads, kv_num_heads: groups}),
        // With a past, ONNX Runtime lets a lone query see all fresh keys, which ONNX does not.
        is_causal: past && queries === 1 && fresh > 1 ? 0 : flag(draw),
        scale: maybe(draw, 0.3),
        softcap: maybe(draw, 1.5),
        qk_matmul_output_mode: mode,
      },
      // Where a key is hidden, ONNX Runtime's score is the least float, and ONNX's is minus infinity.
      outputs: `y ${past ? 'keys values' : '- -'} ${mode === 2 ? '' : 'scores'}`,
      opset: 24,
    };
  },
  'com.microsoft.Attention'(draw) {
    const [batch, heads, length, size, width] = dims(draw, 5);
    const past = draw.pick([0, 2]);
    const sizes = [size, size, past ? size : draw.int(1, 4)].map((each) => each * heads);
    const [total, keys] = [sizes[0] + sizes[1] + sizes[2], past + length];
    const limits = filled('int32', [2 * batch], (at) => (at < batch ? draw.int(1, keys) : 0));
    return {
      inputs: [
        ...[[batch, length, width], [width, total], [total]].map((shape) => reals(draw, shape)),
        draw.chance(0.2) ? limits : keyMask(draw, batch, length, keys),
        past > 0 && reals(draw, [2, batch, heads, past, size]),
        !past && maybe(draw, reals(draw, [draw.pick([1, batch]), heads, length, keys])),
      ],
      attrs: {
        num_heads: heads,
        unidirectional: flag(draw),
        scale: maybe(draw, 0.3),
        mask_filter_value: maybe(draw, -2.5),
        qkv_hidden_sizes: sizes[2] === sizes[0] ? undefined : sizes,
      },
      outputs: past ? 'y present' : 'y',
    };
  },
  'com.microsoft.QAttention'(draw) {
    const [batch, heads, length, size, width] = dims(draw, 5);
    const [total, past] = [3 * heads * size, draw.pick([0, 2])];
    const columns = draw.pick([[], [total]]);
    return {
      inputs: [
        levels(draw, 'uint8', [batch, length, width]),
        levels(draw, 'uint8', [width, total]),
        reals(draw, [total]),
        reals(draw, [], 0.005, 0.01),
        reals(draw, columns, 0.005, 0.01),
        keyMask(draw, batch, length, past + length),
        levels(draw, 'uint8', []),
        levels(draw, 'uint8', columns),
        past > 0 && reals(draw, [2, batch, heads, past, size]),
      ],
      attrs: {num_heads: heads, unidirectional: flag(draw)},
      outputs: past ? 'y present' : 'y',
    };
  },
  'com.microsoft.MultiHeadAttention'(draw) {
    const [batch, heads, queries, size] = dims(draw, 4);
    const kind = draw.pick(['self', 'cached', 'cross', 'cross in heads']);
    const [past, fresh] = [
      kind === 'cached' ? draw.int(1, 3) : 0,
      kind.startsWith('cross') ? draw.int(1, 5) : queries,
    ];
    const valueSize = kind === 'cross' ? draw.int(1, 5) : size;
    const unidirectional = kind.startsWith('cross') ? 0 : flag(draw);
    const part = (width: number) =>
      reals(draw, kind === 'cross in heads' ? [batch, heads, fresh, width] : [batch, fresh, heads * width]);
    return {
      inputs: [
        reals(draw, [batch, queries, heads * size]),
        part(size),
        part(valueSize),
        maybe(draw, reals(draw, [heads * (2 * size + valueSize)])),
        keyMask(draw, batch, queries, past + fresh),
        maybe(draw, reals(draw, [draw.pick([1, batch]), draw.pick([1, heads]), queries, past + fresh])),
        ...[0, 1].map(() => past > 0 && reals(draw, [batch, heads, past, size])),
      ],
      attrs: {num_heads: heads, scale: maybe(draw, 0.3), unidirectional},
      outputs: past ? `y keys values ${unidirectional ? '' : 'scores'}` : 'y',
    };
  },
  'com.microsoft.GroupQueryAttention'(draw) {
    const kind = draw.pick([
      'first prompt',
      'uneven first prompt',
      'next prompt',
      'token',
      'uneven tokens',
      'long cache',
    ]);
    const batch = kind === 'next prompt' ? 1 : draw.int(1, 3);
    const [groups, size, rotates] = [draw.int(1, 2), draw.pick([16, 32]), flag(draw)];
    const heads = groups * draw.int(1, 3);
    const length = kind.endsWith('prompt') ? draw.int(2, 5) : 1;
    const past = kind.endsWith('first prompt') ? 0 : draw.int(1, 6);
    const total = past + length;
    const last = filled('int32', [batch], (row) =>
      row > 0 && kind.startsWith('uneven') ? draw.int(1, total - 1) : total - 1,
    );
    const flat = (count: number) => reals(draw, [batch, length, count * size]);
    const cache = [0, 1].map(() =>
      reals(draw, [batch, groups, past + (kind === 'long cache' ? 3 : 0), size]),
    );
    const pairs = draw.pick([8, size / 2]);
    const scores = kind === 'token' ? draw.int(0, 2) : 0;
    return {
      inputs: [
        ...(draw.chance()
          ? [flat(heads), flat(groups), flat(groups)]
          : [flat(heads + 2 * groups), undefined, undefined]),
        ...cache,
        last,
        value('int32', total),
        ...[0, 1].map(() => rotates > 0 && reals(draw, [16, pairs])),
        rotates > 0 && maybe(draw, whole(draw, 'int64', [batch, length], 0, 9)),
        maybe(draw, reals(draw, [draw.pick([1, batch]), draw.pick([1, heads]), length, total])),
        draw.chance(0.3) && reals(draw, [heads]),
      ],
      attrs: {
        num_heads: heads,
        kv_num_heads: groups,
        do_rotary: rotates,
        rotary_interleaved: flag(draw),
        // What padding sees through a window is not defined.
        local_window_size: kind === 'uneven first prompt' ? undefined : draw.pick([undefined, -1, 1, 3]),
        scale: draw.pick([undefined, float(0), 0.3]),
        softcap: maybe(draw, 1.5),
        smooth_softmax: draw.pick([undefined, -1, 0, 1]),
        qk_output: scores,
      },
      outputs: scores ? 'y keys values scores' : 'y keys values',
    };
  },
};
