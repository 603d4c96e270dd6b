import {type CaseMaker, type Draw, EVERY, REAL, type TensorData} from '../draw.js';

/** Coordinates in axes of these lengths, as `[count, depth]`. Distinct ones may be fewer than asked for. */
function coordinates(draw: Draw, lengths: number[], {distinct = false} = {}): TensorData {
  let places = Array.from({length: draw.int(draw.smooth ? 1 : 0, 9)}, () =>
    lengths.map((length) => draw.int(0, length - 1)),
  );
  if (distinct) places = [...new Map(places.map((place) => [`${place}`, place])).values()];
  return {shape: [places.length, lengths.length], dtype: 'int32', values: places.flat()};
}

/** A shape, coordinates in its leading axes, and the shape of the rows that they name. */
function rows(draw: Draw, options?: {distinct: boolean}) {
  const shape = draw.shape(1, 5, {empty: false});
  const depth = draw.int(1, shape.length);
  const indices = coordinates(draw, shape.slice(0, depth), options);
  return {shape, indices, rowsShape: [indices.shape[0], ...shape.slice(depth)]};
}

export const GatherV2: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(1, 4, {empty: false}), draw.dtype(EVERY));
  const axis = draw.int(0, x.shape.length - 1);
  const batchDims = draw.chance() ? 0 : draw.int(0, axis);
  const indices = draw.indices([...x.shape.slice(0, batchDims), ...draw.shape(0, 2)], x.shape[axis]);
  return {inputs: {x, indices}, attrs: {axis: draw.pick([axis, axis - x.shape.length]), batchDims}};
};

export const GatherNd: CaseMaker = (draw) => {
  const {shape, indices} = rows(draw);
  if (indices.shape[0] === 1) indices.shape.shift();
  return {inputs: {params: draw.tensor(shape, draw.dtype(EVERY)), indices}};
};

export const ScatterNd: CaseMaker = (draw) => {
  const {shape, indices, rowsShape} = rows(draw);
  if (indices.shape[1] === 1 && draw.chance()) indices.shape.pop();
  return {
    inputs: {indices, updates: draw.tensor(rowsShape, draw.dtype([...REAL, 'complex64']))},
    attrs: {shape},
  };
};

// Updates that overwrite each other all get a gradient, as in TensorFlow, which differences would not confirm.
export const TensorScatterUpdate: CaseMaker = (draw) => {
  const {shape, indices, rowsShape} = rows(draw, {distinct: draw.smooth});
  const dtype = draw.dtype(EVERY);
  return {inputs: {tensor: draw.tensor(shape, dtype), indices, updates: draw.tensor(rowsShape, dtype)}};
};

export const SparseToDense: CaseMaker = (draw) => {
  const [outputShape, dtype] = [draw.shape(1, 4, {empty: false}), draw.dtype(EVERY)];
  const sparseIndices = coordinates(draw, outputShape, {distinct: draw.smooth});
  const sparseValues = draw.tensor(draw.chance(0.3) ? [] : [sparseIndices.shape[0]], dtype);
  return {inputs: {sparseIndices, sparseValues, defaultValue: draw.tensor([], dtype)}, attrs: {outputShape}};
};

export const OneHot: CaseMaker = (draw) => {
  const [depth, dtype] = [draw.int(1, 19), draw.dtype()];
  const [onValue, offValue] = draw.tensor([2], dtype).values;
  return {
    inputs: {indices: draw.tensor(draw.shape(0, 3), 'int32', {low: -1, high: depth})},
    attrs: {depth, onValue, offValue, dtype},
  };
};

export const Diag: CaseMaker = (draw) => ({inputs: {x: draw.tensor(draw.shape(0, 2), draw.dtype(EVERY))}});
