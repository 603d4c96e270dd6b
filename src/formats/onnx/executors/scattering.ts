import {fail} from '../../../core/errors.js';
import {parseAxis, showShape, sizeOf, stridesOf} from '../../../core/shapes.js';
import {type Tensor, tensorOf} from '../../../core/tensor.js';
import {valuesOf} from '../../../graph/values.js';
import {add, mod} from '../../../ops/arithmetic.js';
import {scatterND, tensorScatterUpdate} from '../../../ops/gathering.js';
import {stack} from '../../../ops/joining.js';
import {broadcastTo} from '../../../ops/movement.js';
import {along, choose} from '../arguments.js';
import type {Attributes} from '../attributes.js';
import {type Executor, reading} from '../executor.js';
import {fromStart, integers, placesOn} from '../indices.js';
import {wrapping} from '../narrow-types.js';

type Scatter = (x: Tensor, coordinates: Tensor, updates: Tensor) => Tensor;

/** No kernel has these reductions. */
function onHost(combine: (a: number, b: number) => number): Scatter {
  return (x, coordinates, updates) => {
    const [values, places, given] = [valuesOf(x).slice(), valuesOf(coordinates), valuesOf(updates)];
    const depth = coordinates.shape.at(-1) as number;
    const [inner, strides] = [sizeOf(x.shape.slice(depth)), stridesOf(x.shape)];
    if (
      given.length * depth !== places.length * inner ||
      places.some((index, at) => !(index >= 0 && index < x.shape[at % depth]))
    )
      fail(`its indices and its updates ${showShape(updates.shape)} do not fit ${showShape(x.shape)}.`);
    given.forEach((update, at) => {
      let place = at % inner;
      for (let axis = 0; axis < depth; axis++)
        place += strides[axis] * places[Math.floor(at / inner) * depth + axis];
      values[place] = combine(values[place], update);
    });
    return tensorOf(values, x.shape, x.dtype);
  };
}

const REDUCTIONS: Record<string, Scatter> = {
  none: tensorScatterUpdate,
  add: (x, coordinates, updates) => add(x, scatterND(coordinates, updates, x.shape)),
  mul: onHost((a, b) => a * b),
  max: onHost(Math.max),
  min: onHost(Math.min),
};

function scattering(locate: (x: Tensor, indices: Tensor, attrs: Attributes) => Tensor): Executor {
  return reading(
    (_, {attrs}) => (attrs.reduction?.startsWith('m') ? [0, 1, 2] : []),
    wrapping(([x, indices, updates], attrs) =>
      choose('reduction', attrs.reduction ?? 'none', REDUCTIONS)(x, locate(x, indices, attrs), updates),
    ),
  );
}

/** The coordinates of each place of a shape, but with given indices on one axis. */
function replacing(like: Tensor, axis: number, indices: Tensor): Tensor {
  return stack(
    like.shape.map((_, at) => broadcastTo(at === axis ? indices : placesOn(like, at), like.shape)),
    like.rank,
  );
}

export const ScatterND = scattering((x, indices) =>
  fromStart(indices, x.shape.slice(0, indices.shape.at(-1))),
);

export const ScatterElements = scattering((x, indices, {axis = 0}) => {
  const at = parseAxis(axis, x.rank);
  return replacing(indices, at, fromStart(indices, x.shape[at]));
});

export const Scatter: Executor = ScatterElements;

export const TensorScatter: Executor = ([cache, update, starts], {axis = -2, mode = 'linear'}) => {
  const at = parseAxis(axis, cache.rank);
  const rows = {shape: update.shape.slice(0, at + 1), rank: at + 1} as Tensor;
  const indices = add(placesOn(rows, at), starts ? along(starts, 0, rows) : integers(0));
  const wraps = choose('mode', mode, {linear: false, circular: true});
  return tensorScatterUpdate(
    cache,
    replacing(rows, at, wraps ? mod(indices, integers(cache.shape[at])) : indices),
    update,
  );
};
