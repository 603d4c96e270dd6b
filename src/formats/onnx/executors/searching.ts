import {parseAxis, stridesOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {number, valuesOf} from '../../../graph/values.js';
import {sub} from '../../../ops/arithmetic.js';
import {gather} from '../../../ops/gathering.js';
import {neg} from '../../../ops/math.js';
import {topk} from '../../../ops/searching.js';
import {eager, ignoring, reading, typed} from '../executor.js';
import {integers} from '../indices.js';
import {moveAxis} from '../layouts.js';

/** Reverses the order of values, and undoes itself. The least integer has no negative. */
function flipped(x: Tensor): Tensor {
  return x.dtype === 'int32' ? sub(integers(-1), x) : neg(x);
}

export const TopK = typed(
  ([type]) => [type, 'int64'],
  ignoring(
    ['sorted'],
    reading([1], ([x, count], {axis = -1, k, largest = 1}) => {
      const [at, last] = [parseAxis(axis, x.rank), x.rank - 1];
      const {values, indices} = topk(moveAxis(largest ? x : flipped(x), at, last), count ? number(count) : k);
      return [largest ? values : flipped(values), indices].map((each) => moveAxis(each, last, at));
    }),
  ),
);

export const NonZero = typed(
  'int64',
  eager([0], ([x]) => {
    const places: number[] = [];
    valuesOf(x).forEach((value, place) => value !== 0 && places.push(place));
    const shape = x.rank > 0 ? x.shape : [1];
    const rows = stridesOf(shape).flatMap((stride, axis) =>
      places.map((place) => Math.floor(place / stride) % shape[axis]),
    );
    return integers(rows, [shape.length, places.length]);
  }),
);

export const Unique = typed(
  ([type]) => [type, 'int64', 'int64', 'int64'],
  eager([0], ([given], {axis, sorted = 1}) => {
    const x = axis === undefined ? given.flatten() : given;
    const at = parseAxis(axis ?? 0, x.rank);
    const [length, inner] = [x.shape[at], stridesOf(x.shape)[at]];
    const slices = Array.from({length}, (): number[] => []);
    valuesOf(given).forEach((value, place) => slices[Math.floor(place / inner) % length].push(value));
    const found = new Map<string, number[]>();
    slices.forEach((values, index) => found.get(`${values}`)?.push(index) ?? found.set(`${values}`, [index]));
    const groups = [...found.values()];
    if (sorted) {
      groups.sort(([a], [b]) => {
        const first = slices[a].findIndex((value, place) => value !== slices[b][place]);
        return slices[a][first] < slices[b][first] ? -1 : 1;
      });
    }
    const inverse = new Int32Array(length);
    groups.forEach((indices, group) => indices.forEach((index) => (inverse[index] = group)));
    const firsts = integers(groups.map(([first]) => first));
    return [
      gather(x, firsts, at),
      firsts,
      integers(inverse),
      integers(groups.map((indices) => indices.length)),
    ];
  }),
);
