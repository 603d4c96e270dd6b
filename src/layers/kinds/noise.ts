// Layers that are random in training, and pass their input on otherwise.
import type {Tensor} from '../../core/tensor.js';
import {add, mul} from '../../ops/arithmetic.js';
import {BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {Noise} from '../engine/noise.js';
import {dataFormat, extra, fraction, list, maybe, positive, real, seed} from '../engine/options.js';
import type {Kwargs} from '../engine/types.js';

abstract class Noisy extends withOptions(BuiltIn, () => ({seed: extra(seed)})) {
  override supportsMasking = true;
  protected readonly noise = new Noise(this.seed);

  protected abstract disturb(x: Tensor): Tensor;

  protected override forward(x: Tensor, {training}: Kwargs): Tensor {
    return training ? this.disturb(x) : x;
  }
}

/** Along an axis of length 1 elements share their fate, and null stands for the input's length. */
const noiseShape = maybe(list(maybe(positive)));

export class Dropout extends withOptions(Noisy, () => ({
  rate: {read: (rate: number, name: string) => Math.min(Math.max(real.read(rate, name), 0), 1)},
  noiseShape,
  seed,
})) {
  static override className = 'Dropout';

  protected maskShape({shape}: Tensor): number[] {
    return (
      this.noiseShape?.map((length, axis, {length: rank}) => length ?? shape[shape.length - rank + axis]) ??
      shape
    );
  }

  protected disturb(x: Tensor): Tensor {
    return this.rate > 0 && this.rate < 1 ? mul(x, this.noise.mask(this.maskShape(x), this.rate)) : x;
  }
}

class SpatialDropout extends withOptions(Dropout, () => ({dataFormat: extra(dataFormat)})) {
  override inputSpec = [{ndim: this.rank + 2}];

  protected override maskShape({shape}: Tensor): number[] {
    const channelAxis = this.dataFormat === 'channelsLast' ? shape.length - 1 : 1;
    return shape.map((length, axis) => (axis === 0 || axis === channelAxis ? length : 1));
  }
}

export class SpatialDropout1D extends SpatialDropout {
  static override className = 'SpatialDropout1D';
  static override rank = 1;
}

export class SpatialDropout2D extends SpatialDropout {
  static override className = 'SpatialDropout2D';
  static override rank = 2;
}

export class SpatialDropout3D extends SpatialDropout {
  static override className = 'SpatialDropout3D';
  static override rank = 3;
}

/** Where the SELU levels out. */
const SELU_FLOOR = -1.7580993408473766;

export class AlphaDropout extends withOptions(Dropout, () => ({
  noiseShape: extra(noiseShape),
  seed: extra(seed),
})) {
  static override className = 'AlphaDropout';

  protected override disturb(x: Tensor): Tensor {
    const {rate} = this;
    if (rate === 0 || rate === 1) return x;
    const scale = ((1 - rate) * (1 + rate * SELU_FLOOR ** 2)) ** -0.5;
    const kept = mul(add(x, -SELU_FLOOR), this.noise.mask(this.maskShape(x), rate, scale));
    return add(kept, scale * SELU_FLOOR * (1 - rate));
  }
}

export class GaussianNoise extends withOptions(Noisy, () => ({stddev: real})) {
  static override className = 'GaussianNoise';

  protected disturb(x: Tensor): Tensor {
    return add(x, this.noise.gaussian(x.shape, 0, this.stddev));
  }
}

export class GaussianDropout extends withOptions(Noisy, () => ({rate: fraction})) {
  static override className = 'GaussianDropout';

  protected disturb(x: Tensor): Tensor {
    const {rate} = this;
    return rate > 0 && rate < 1 ? mul(x, this.noise.gaussian(x.shape, 1, Math.sqrt(rate / (1 - rate)))) : x;
  }
}

/** In training, zeroes each element with probability `rate` and scales the others up. */
export const dropout = factory(Dropout);
/** Dropout of whole channels of sequences. */
export const spatialDropout1d = factory(SpatialDropout1D);
/** Dropout that keeps the mean and variance, for use with SELU. */
export const alphaDropout = factory(AlphaDropout);
/** In training, adds normal noise. */
export const gaussianNoise = factory(GaussianNoise);
/** In training, multiplies by normal noise of mean 1. */
export const gaussianDropout = factory(GaussianDropout);
/** Dropout of whole channels of images. */
export const spatialDropout2d = factory(SpatialDropout2D);
/** Dropout of whole channels of volumes. */
export const spatialDropout3d = factory(SpatialDropout3D);
