import {type CaseMaker, type Draw, EVERY, NUMERIC} from '../draw.js';

export const TopK: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(1, 4), draw.dtype());
  return {inputs: {x}, attrs: {k: draw.int(draw.smooth ? 1 : 0, x.shape.at(-1)!), sorted: true}};
};

export const Unique: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(1, 3), draw.dtype(EVERY), {low: 0, high: 1});
  return {inputs: {x}, attrs: {axis: draw.axis(x.shape.length)}};
};

function searchInputs(draw: Draw) {
  const [rows, length, dtype] = [draw.int(1, 3), draw.int(0, 20), draw.dtype(NUMERIC)];
  const row = () => (draw.tensor([length], dtype, {awkward: false}).values as number[]).sort((a, b) => a - b);
  const sortedSequence = {shape: [rows, length], dtype, values: Array.from({length: rows}, row).flat()};
  return {sortedSequence, values: draw.tensor([rows, draw.int(0, 9)], dtype)};
}

export const SearchSorted: CaseMaker = (draw) => ({
  inputs: searchInputs(draw),
  attrs: {side: draw.pick(['left', 'right'])},
});

export const LowerBound: CaseMaker = (draw) => ({inputs: searchInputs(draw)});

export const UpperBound = LowerBound;

function countInputs(draw: Draw, shape: number[]) {
  return {x: draw.indices(shape, 8), weights: draw.tensor(draw.chance() ? shape : [0], draw.dtype(NUMERIC))};
}

export const Bincount: CaseMaker = (draw) => ({
  inputs: countInputs(draw, draw.shape(1, 3)),
  attrs: {size: draw.int(0, 9)},
});

export const DenseBincount: CaseMaker = (draw) => ({
  inputs: countInputs(draw, draw.shape(1, 2)),
  attrs: {size: draw.int(0, 9), binaryOutput: draw.chance(0.3)},
});
