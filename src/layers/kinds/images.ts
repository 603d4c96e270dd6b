import {Untraceable} from '../../compiler/untraceable.js';
import {randomSource} from '../../core/random-source.js';
import {state} from '../../core/state.js';
import type {Tensor} from '../../core/tensor.js';
import type {Tensor4D} from '../../core/types.js';
import {gather} from '../../ops/gathering.js';
import {resizeBilinear, resizeNearestNeighbor} from '../../ops/image/resizing.js';
import {slice} from '../../ops/slicing.js';
import {BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {Noise} from '../engine/noise.js';
import {checked, choice, flag, maybe, neutral, positive, seed} from '../engine/options.js';
import {type Kwargs, listOf, type Shape} from '../engine/types.js';

export type Size = [height: number, width: number];

const interpolation = choice('bilinear', 'nearest');

function sizeOfImage({shape}: Tensor): Size {
  return shape.slice(-3, -1) as Size;
}

function cropCenter(x: Tensor, size: Size, leastLeft = 0): Tensor {
  const start = sizeOfImage(x).map((length, axis) => Math.floor((length - size[axis]) / 2));
  start[1] = Math.max(start[1], leastLeft);
  const batch = x.shape.slice(0, -3);
  return slice(x, [...batch.map(() => 0), ...start, 0], [...batch, ...size, -1]);
}

/** The largest middle part of an image that has the proportions of a size. */
export function cropToProportions(x: Tensor, [height, width]: Size): Tensor {
  const [rows, columns] = sizeOfImage(x);
  const fitted = (length: number, limit: number): number => Math.max(1, Math.min(Math.floor(length), limit));
  return cropCenter(x, [fitted((columns * height) / width, rows), fitted((rows * width) / height, columns)]);
}

function resize(x: Tensor, size: Size, method: string, grid?: 'corners' | 'centers'): Tensor {
  return (method === 'nearest' ? resizeNearestNeighbor : resizeBilinear)(
    x as Tensor4D,
    size,
    grid === 'corners',
    grid === 'centers',
  );
}

/** A layer that gives images, single or in a batch, one size. */
class Sizing extends withOptions(BuiltIn, () => ({
  height: positive,
  width: positive,
  dataFormat: neutral('channelsLast'),
})) {
  override inputSpec = [{minNDim: 3, maxNDim: 4}];

  protected get size(): Size {
    return [this.height, this.width];
  }

  protected override outputShapeFor(shape: Shape): Shape {
    return [...shape.slice(0, -3), ...this.size, ...shape.slice(-1)];
  }
}

export class Resizing extends withOptions(Sizing, () => ({
  interpolation,
  cropToAspectRatio: flag(false),
  padToAspectRatio: neutral(false),
  antialias: neutral(false),
})) {
  static override className = 'Resizing';

  protected override forward(x: Tensor): Tensor {
    const {size, cropToAspectRatio: crops} = this;
    if (this.keras)
      return resize(crops ? cropToProportions(x, size) : x, size, this.interpolation, 'centers');
    // In TensorFlow.js the option crops nothing, and only stops the corners from being aligned.
    return resize(x, size, this.interpolation, crops ? undefined : 'corners');
  }
}

export class CenterCrop extends Sizing {
  static override className = 'CenterCrop';
  protected override needsFloats = Boolean(this.keras);

  protected override forward(x: Tensor): Tensor {
    const {size} = this;
    const spare = sizeOfImage(x).map((length, axis) => length - size[axis]);
    // Of one spare column TensorFlow.js drops the first, and Keras the last.
    if (Math.min(...spare) >= 0) return cropCenter(x, size, Number(!this.keras && spare[1] > 0));
    return this.keras
      ? resize(cropToProportions(x, size), size, 'bilinear', 'centers')
      : resize(x.cast('float32'), size, 'bilinear').cast(x.dtype);
  }
}

function rangeOf(factor: number | number[]): number[] {
  return Array.isArray(factor) ? factor : [-factor, factor];
}

export class RandomWidth extends withOptions(BuiltIn, () => ({
  factor: checked<number | number[]>(
    'a number from 0 to 1, or a rising pair of numbers from -1',
    (factor) => {
      const [low, high] = rangeOf(factor);
      return listOf(factor).length <= 2 && low >= -1 && high >= low;
    },
  ),
  interpolation,
  seed,
  autoVectorize: neutral(true, false),
})) {
  static override className = 'RandomWidth';
  override traceable = false;
  override inputSpec = [{minNDim: 3, maxNDim: 4}];
  private readonly noise = new Noise(this.seed);

  protected override outputShapeFor(shape: Shape): Shape {
    return shape.with(-2, null);
  }

  protected override forward(x: Tensor, {training = !this.keras}: Kwargs): Tensor {
    if (!training) return x;
    if (state.tracer) throw new Untraceable('the width of its output is drawn on each call.');
    const [height, width] = sizeOfImage(x);
    const [low, high] = rangeOf(this.factor);
    return resize(
      x,
      [height, Math.max(1, Math.round(width * this.noise.between(1 + low, 1 + high)))],
      this.interpolation,
    );
  }
}

export class RandomCrop extends withOptions(Sizing, () => ({
  seed,
  /** Keras before 3.7 resizes there, and later versions change nothing. */
  outsideTraining: maybe(choice('center', 'resize', 'unchanged')),
  autoVectorize: neutral(true, false),
})) {
  static override className = 'RandomCrop';
  private readonly noise = new Noise(this.seed);

  protected override forward(x: Tensor, {training}: Kwargs): Tensor {
    const {size} = this;
    const mode = training
      ? 'random'
      : (this.outsideTraining ?? (this.keras === 3 ? 'unchanged' : this.keras ? 'resize' : 'center'));
    const spare = sizeOfImage(x).map((length, axis) => length - size[axis]);
    if (mode === 'unchanged') return x;
    if (mode === 'resize' || Math.min(...spare) < 0)
      return resize(cropToProportions(x, size), size, 'bilinear', 'centers');
    if (mode === 'center') return cropCenter(x, size);
    // As in Keras, the images of a batch share one place.
    return size.reduce((part, length, axis) => {
      const places = randomSource([length], 'int32', () => {
        const start = Math.floor(this.noise.between(0, spare[axis] + 1));
        return Int32Array.from({length}, (_, at) => start + at);
      });
      return gather(part, places, axis - 3);
    }, x);
  }
}

/** Resizes images. */
export const resizing = factory(Resizing);
/** Cuts out the middle of images, or enlarges those that are too small. */
export const centerCrop = factory(CenterCrop);
/** Stretches images to a random width. */
export const randomWidth = factory(RandomWidth);
/** In training, cuts a part out of images at a random place. Otherwise it cuts out the middle. */
export const randomCrop = factory(RandomCrop);
