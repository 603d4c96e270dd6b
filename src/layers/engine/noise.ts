import {type Sampler, type Seed, uniformSampler} from '../../core/generator.js';
import {randomSource} from '../../core/random-source.js';
import {sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {normalSampler} from '../../ops/random/distributions.js';

/** A layer's random numbers. A seed fixes the whole sequence, so each step still gets new ones. */
export class Noise {
  private readonly uniform: Sampler;
  private readonly normal: Sampler;

  constructor(seed: Seed) {
    this.uniform = uniformSampler(seed);
    this.normal = normalSampler(seed);
  }

  /** `scale` for each element that is kept, and 0 for one that is dropped, which happens with probability `rate`. */
  mask(shape: number[], rate: number, scale = rate < 1 ? 1 / (1 - rate) : 0): Tensor {
    const {uniform} = this;
    return randomSource(shape, 'float32', () => {
      const values = new Float32Array(sizeOf(shape));
      for (let index = 0; index < values.length; index++) values[index] = scale * Number(uniform() >= rate);
      return values;
    });
  }

  gaussian(shape: number[], mean: number, deviation: number): Tensor {
    const {normal} = this;
    return randomSource(shape, 'float32', () =>
      new Float32Array(sizeOf(shape)).map(() => mean + deviation * normal()),
    );
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.uniform();
  }
}
