import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {Tensor3D} from '../../core/types.js';
import {add, mul} from '../../ops/arithmetic.js';
import {resizeBilinear} from '../../ops/image/resizing.js';
import {round} from '../../ops/math.js';
import {transpose} from '../../ops/movement.js';
import {sum} from '../../ops/reduction.js';
import {slice} from '../../ops/slicing.js';

/** What an input takes. A length of -1 is free. */
export interface Wanted {
  name: string;
  shape?: number[];
  dtype: DataType;
  range: number[];
}

const LUMINANCE = [0.299, 0.587, 0.114, 0];

/** RGBA pixels in an input's size, channels, layout, range and dtype. A free height or width stays the image's own. */
export function imageAsInput(
  pixels: Tensor3D,
  {shape = [1, -1, -1, 3], dtype, range: [low, high]}: Wanted,
): Tensor {
  const isChannelCount = (length: number | undefined): boolean => [1, 3, 4, -1].includes(length as number);
  const isPlanar =
    (shape.length > 2 &&
      !isChannelCount(shape.at(-1)) &&
      isChannelCount(shape.at(-3)) &&
      shape.at(-3) !== -1) ||
    (shape.length === 4 && shape[3] === -1 && shape[1] > 0 && isChannelCount(shape[1]));
  const [height, width, count] = isPlanar ? [...shape.slice(-2), shape[shape.length - 3]] : shape.slice(-3);
  if (
    dtype === 'string' ||
    !isChannelCount(count) ||
    shape.slice(0, -3).some((length) => Math.abs(length) !== 1)
  ) {
    fail(`an image does not fit ${dtype} ${showShape(shape)}.`);
  }
  const size = [height, width].map((length, axis) => (length < 0 ? pixels.shape[axis] : length));
  const resized = resizeBilinear(pixels.cast<Tensor3D>('float32'), size as [number, number], false, true);
  const channels =
    count === 1
      ? sum(mul(resized, LUMINANCE), 2, true)
      : slice(resized, [0, 0, 0], [-1, -1, count < 0 ? 3 : count]);
  const scaled = add(mul(isPlanar ? transpose(channels, [2, 0, 1]) : channels, (high - low) / 255), low);
  const batch = shape.slice(0, -3).fill(1);
  return (dtype === 'float32' ? scaled : round(scaled).cast(dtype)).reshape([...batch, ...scaled.shape]);
}
