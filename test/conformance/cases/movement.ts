import {type CaseMaker, EVERY} from '../draw.js';

export const Transpose: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(), draw.dtype(EVERY));
  return {inputs: {x}, attrs: {perm: draw.shuffle([...x.shape.keys()])}};
};

export const Reverse: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(), draw.dtype(EVERY));
  return {inputs: {x}, attrs: {dims: draw.axes(x.shape.length)}};
};

export const Tile: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(0, 4), draw.dtype(EVERY));
  return {inputs: {x}, attrs: {reps: x.shape.map(() => draw.int(1, 3))}};
};

export const BroadcastTo: CaseMaker = (draw) => {
  const shape = draw.shape();
  return {inputs: {x: draw.tensor(draw.broadcastable(shape), draw.dtype(EVERY))}, attrs: {shape}};
};

export const BroadcastArgs: CaseMaker = (draw) => {
  const shape = draw.shape();
  const [s0, s1] = [0, 1]
    .map(() => draw.broadcastable(shape))
    .map((values) => ({shape: [values.length], dtype: 'int32' as const, values}));
  return {inputs: {s0, s1}};
};

export const DepthToSpace: CaseMaker = (draw) => {
  const [blockSize, dataFormat] = [draw.int(2, 3), draw.pick(['NHWC', 'NCHW'])];
  const shape = draw.shape(3, 3);
  shape.splice(dataFormat === 'NHWC' ? 3 : 1, 0, blockSize ** 2 * draw.int(1, 5));
  return {inputs: {x: draw.tensor(shape, draw.dtype(EVERY))}, attrs: {blockSize, dataFormat}};
};

export const SpaceToBatchND: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(2, 4), draw.dtype(EVERY));
  const blockShape = x.shape.slice(1, draw.int(2, x.shape.length)).map(() => draw.int(1, 3));
  const paddings = blockShape.map((block, axis) => {
    const before = draw.int(0, 2);
    return [before, (block - ((before + x.shape[axis + 1]) % block)) % block];
  });
  return {inputs: {x}, attrs: {blockShape, paddings}};
};

export const BatchToSpaceND: CaseMaker = (draw) => {
  const shape = draw.shape(2, 4, {empty: false});
  const blockShape = shape.slice(1, draw.int(2, shape.length)).map(() => draw.int(1, 2));
  shape[0] = blockShape.reduce((batch, block) => batch * block, draw.int(1, 2));
  const crops = blockShape.map((block, axis) => [draw.int(0, block - 1), draw.int(0, shape[axis + 1] - 1)]);
  return {inputs: {x: draw.tensor(shape, draw.dtype(EVERY))}, attrs: {blockShape, crops}};
};
