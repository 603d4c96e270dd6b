import {asDataType, toTensor} from '../../core/conversion.js';
import {fail} from '../../core/errors.js';
import {op} from '../../core/operation.js';
import {showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {
  Tensor1D,
  Tensor2D,
  Tensor3D,
  Tensor4D,
  Tensor5D,
  Tensor6D,
  TensorLike,
} from '../../core/types.js';
import {requireRank} from '../../contracts/checks.js';
import {clipByValue} from '../activation.js';
import {divNoNan, mul, sub} from '../arithmetic.js';
import {onesLike} from '../filling.js';
import {greater, lessEqual} from '../logic.js';
import {round, square} from '../math.js';
import {tile} from '../movement.js';
import {argMax, sum} from '../reduction.js';
import {cumsum} from '../scan.js';
import {unsortedSegmentSum} from '../segments.js';
import {range} from '../sequences.js';

type Images = Tensor2D | Tensor3D | Tensor4D | Tensor5D | Tensor6D;

const LEVELS = 256;

function toPixels<T extends Tensor>(image: T | TensorLike, channels: number[]): T {
  const x = toTensor(image, 'image');
  if (x.rank < 2 || !channels.includes(x.shape[x.rank - 1])) {
    fail(
      `the image needs rank 2 or more and a last axis of ${channels.join(' or ')}, but its shape is ${showShape(x.shape)}.`,
    );
  }
  return x;
}

function brightness(rgb: Tensor): Tensor {
  return sum(mul(rgb, [0.2989, 0.587, 0.114]), -1, true);
}

/** Repeats the one channel of an image three times. */
export const grayscaleToRGB = op('grayscaleToRGB', <T extends Images>(image: T | TensorLike): T => {
  const x = toPixels(image, [1]);
  return tile(
    x,
    x.shape.map((_, axis) => (axis === x.rank - 1 ? 3 : 1)),
  );
});

/** The brightness of each RGB pixel, as one channel of the same dtype. */
export const rgbToGrayscale = op('rgbToGrayscale', <T extends Images>(image: T | TensorLike): T => {
  const x = toPixels(image, [3]);
  return asDataType(brightness(x), x.dtype) as T;
});

/** Otsu's level: the one that leaves the most variance between the pixels above it and the rest. */
function otsuLevel(gray: Tensor): Tensor {
  const levels = clipByValue(round(gray.flatten()), 0, LEVELS - 1);
  const histogram = unsortedSegmentSum(onesLike(levels), levels.cast('int32') as Tensor1D, LEVELS);
  const moments = mul(histogram, range(0, LEVELS));
  const [below, above] = [cumsum(histogram), cumsum(histogram, 0, true, true)];
  const gap = sub(divNoNan(cumsum(moments), below), divNoNan(cumsum(moments, 0, true, true), above));
  return argMax(mul(mul(below, above), square(gap)));
}

/** 255 where a pixel is brighter than `threshValue` × 255, or with the method 'otsu' than a level found from the image, and 0 elsewhere. */
export const threshold = op(
  'threshold',
  (
    image: Tensor3D | TensorLike,
    method: string = 'binary',
    inverted = false,
    threshValue = 0.5,
  ): Tensor3D => {
    const x = toPixels(image, [1, 3]);
    requireRank(x, 3, 'image');
    if (method !== 'binary' && method !== 'otsu')
      fail(`the method must be 'binary' or 'otsu', but got '${method}'.`);
    const gray = x.shape[2] === 3 ? brightness(x) : asDataType(x, 'float32');
    const level = method === 'otsu' ? otsuLevel(gray) : threshValue * 255;
    return mul((inverted ? lessEqual : greater)(gray, level), 255).cast('int32') as Tensor3D;
  },
);
