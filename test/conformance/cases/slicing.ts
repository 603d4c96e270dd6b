import {type CaseMaker, EVERY} from '../draw.js';

export const Slice: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(), draw.dtype(EVERY));
  const begin = x.shape.map((length) => (draw.chance() ? 0 : draw.int(0, length >> 1)));
  const size = x.shape.map((length, axis) =>
    length === 0 || draw.chance() ? -1 : draw.int(1, length - begin[axis]),
  );
  return {inputs: {x}, attrs: {begin, size}};
};

export const StridedSlice: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(1, 5, {empty: false}), draw.dtype(EVERY));
  const entries = x.shape.slice(0, draw.int(1, x.shape.length));
  const mask = (share: number) =>
    entries.reduce((bits, _, entry) => bits | (Number(draw.chance(share)) << entry), 0);
  const attrs = {
    begin: entries.map((length) => draw.int(-length, length - 1)),
    end: entries.map((length) => draw.int(-length - 1, length + 1)),
    strides: entries.map(() => draw.pick([1, 1, 2, 3, -1, -2])),
    beginMask: mask(0.6),
    endMask: mask(0.8),
    ellipsisMask: 0,
    ...(draw.chance()
      ? {newAxisMask: mask(0.2), shrinkAxisMask: 0}
      : {newAxisMask: 0, shrinkAxisMask: mask(0.3)}),
  };
  return {inputs: {x}, attrs};
};

export const SplitV: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(1), draw.dtype(EVERY));
  const axis = draw.axis(x.shape.length);
  const length = x.shape.at(axis)!;
  const first = draw.int(0, length);
  const numOrSizeSplits = length % 2 === 0 && draw.chance() ? 2 : [first, -1, draw.int(0, length - first)];
  return {inputs: {x}, attrs: {numOrSizeSplits, axis}};
};

export const Unpack: CaseMaker = (draw) => {
  const value = draw.tensor(draw.shape(1), draw.dtype(EVERY));
  return {inputs: {value}, attrs: {axis: draw.axis(value.shape.length)}};
};
