import {gradient} from '../core/gradient-registry.js';
import {sizeOf} from '../core/shapes.js';
import {run, type Tensor, tensorOf} from '../core/tensor.js';
import type {Tensor1D} from '../core/types.js';
import * as contracts from '../contracts/resampling.js';
import {clipByValue} from '../ops/activation.js';
import {add, divNoNan, mul, sub} from '../ops/arithmetic.js';
import {zerosLike} from '../ops/filling.js';
import {gather} from '../ops/gathering.js';
import {equal, logicalAnd, where} from '../ops/logic.js';
import {ceil, floor, round} from '../ops/math.js';
import {tile} from '../ops/movement.js';
import {unsortedSegmentSum} from '../ops/segments.js';
import {linspace, range} from '../ops/sequences.js';
import {split, unstack} from '../ops/slicing.js';
import {through} from './shared/through.js';

/** The flat index of a pixel, from whole coordinates. */
function pixelIndex([, height, width]: number[], image: Tensor, row: Tensor, column: Tensor): Tensor {
  const whole = (value: number): Tensor => tensorOf(Int32Array.of(value), [], 'int32');
  const inside = (place: Tensor, length: number): Tensor => clipByValue(place.cast('int32'), 0, length - 1);
  return add(mul(add(mul(image, whole(height)), inside(row, height)), whole(width)), inside(column, width));
}

/**
 * The transpose of a warp. A sample reads at most one pixel of each of the four classes of even or odd row and
 * column. So warping an image that marks each class, and holds its rows and columns, tells the weight and the place
 * of every pixel that was read. `sources` says which image each output image reads.
 */
function scatterSamples(
  dy: Tensor,
  shape: number[],
  sources: Tensor,
  warp: (probe: Tensor) => Tensor,
): Tensor {
  const [batch, height, width, channels] = shape;
  const probe = new Float32Array(height * width * 12);
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at += 12) {
      const first = at + 2 * (row & 1) + (column & 1);
      [probe[first], probe[first + 4], probe[first + 8]] = [1, row, column];
    }
  }
  const [weights, ...moments] = split(warp(tensorOf(probe, [1, height, width, 12], 'float32')), 3, 3);
  const [rows, columns] = moments.map((moment) => round(divNoNan(moment, weights)));
  const pixels = pixelIndex(shape, sources.reshape([sources.size, 1, 1, 1]), rows, columns);
  const samples = sizeOf(dy.shape.slice(0, 3));
  const shares = mul(weights.reshape([samples, 4, 1]), dy.reshape([samples, 1, channels]));
  return unsortedSegmentSum(
    shares.reshape([4 * samples, channels]),
    pixels.flatten() as Tensor1D,
    batch * height * width,
  ).reshape(shape);
}

/** The transpose of a warp in which each output image reads the input image of its own index. */
function scatterEach(dy: Tensor, {shape}: Tensor, warp: (probes: Tensor) => Tensor): Tensor {
  return scatterSamples(dy, shape, range(0, shape[0], 1, 'int32'), (probe) =>
    warp(tile(probe, [shape[0], 1, 1, 1])),
  );
}

/** A bilinear crop as a function of its boxes. As in TensorFlow, it stands in for the nearest method too. */
function smoothCrop(
  {image, boxes, boxInd}: Record<'image' | 'boxes' | 'boxInd', Tensor>,
  {cropSize}: contracts.CropAttrs,
): Tensor {
  const [count, corners] = [boxInd.size, unstack(boxes, 1)];
  const [y, x] = cropSize.map((steps, axis) => {
    const [start, end] = [corners[axis], corners[axis + 2]].map((corner) => corner.reshape([count, 1]));
    const place = mul(
      add(start, mul(sub(end, start), steps > 1 ? linspace(0, 1, steps) : 0.5)),
      image.shape[axis + 1] - 1,
    );
    return place.reshape(axis === 0 ? [count, steps, 1] : [count, 1, steps]);
  });
  const pixels = image.reshape([sizeOf(image.shape.slice(0, 3)), image.shape[image.rank - 1]]);
  const read = (row: Tensor, column: Tensor): Tensor =>
    gather(pixels, pixelIndex(image.shape, boxInd.reshape([count, 1, 1]), row, column));
  const overChannels = (value: Tensor): Tensor => value.reshape([...value.shape, 1]);
  const blend = (place: Tensor, at: (whole: Tensor) => Tensor): Tensor => {
    const low = at(floor(place));
    return add(low, mul(sub(at(ceil(place)), low), overChannels(sub(place, floor(place)))));
  };
  const [rowInside, columnInside] = [y, x].map((place, axis) =>
    equal(place, clipByValue(place, 0, image.shape[axis + 1] - 1)),
  );
  return where(
    overChannels(logicalAnd(rowInside, columnInside)),
    blend(y, (row) => blend(x, (column) => read(row, column))),
    0,
  );
}

export const cropAndResizeGradient = gradient(contracts.CropAndResize, {
  image: (dy, {inputs: {image, boxes, boxInd}, attrs}) =>
    scatterSamples(dy, image.shape, boxInd, (probe) =>
      run(
        contracts.CropAndResize,
        {image: probe, boxes, boxInd: zerosLike(boxInd)},
        {...attrs, extrapolationValue: 0},
      ),
    ),
  boxes: through(smoothCrop, 'boxes'),
});

export const transformGradient = gradient(contracts.Transform, {
  image: (dy, {inputs, attrs}) =>
    scatterEach(dy, inputs.image, (image) =>
      run(contracts.Transform, {...inputs, image}, {...attrs, fillValue: 0}),
    ),
});

export const rotateWithOffsetGradient = gradient(contracts.RotateWithOffset, {
  image: (dy, {inputs, attrs}) =>
    scatterEach(dy, inputs.image, (image) =>
      run(contracts.RotateWithOffset, {image}, {...attrs, fillValue: 0}),
    ),
});

export const flipLeftRightGradient = gradient(contracts.FlipLeftRight, {
  image: (image) => run(contracts.FlipLeftRight, {image}, {}),
});
