import type {Tensor} from '../../core/tensor.js';
import {div, mul} from '../../ops/arithmetic.js';
import {avgPool, avgPool3d, maxPool, maxPool3d} from '../../ops/pooling.js';
import {max, mean, sum} from '../../ops/reduction.js';
import {type ArgsFor, factory, withOptions} from '../engine/built-in.js';
import {choice, extra, flag, maybe, or, perAxis} from '../engine/options.js';
import {axesFrom, type Kwargs, type Shape} from '../engine/types.js';
import {type Image, onOneRow, Spatial, windowCounts} from './spatial.js';

type Pool = (x: never, size: never, strides: never, padding: 'valid' | 'same') => Tensor;

const PoolingOptions = withOptions(Spatial, (rank) => ({
  poolSize: or(perAxis(rank), 2),
  padding: choice('valid', 'same'),
  strides: maybe(perAxis(rank)),
}));

abstract class Pooling extends PoolingOptions {
  declare strides: number[];
  protected abstract readonly pool: Pool;

  constructor(args: ArgsFor<typeof PoolingOptions> = {}) {
    super(args);
    this.strides ??= this.poolSize;
  }

  protected override outputImage({lengths, channels}: Image): Image {
    return {lengths: windowCounts(lengths, this.poolSize, this.strides, this.padding), channels};
  }

  protected override forwardImage(x: Tensor): Tensor {
    const pool = (input: Tensor, ...row: number[]): Tensor =>
      this.pool(
        input as never,
        [...row, ...this.poolSize] as never,
        [...row, ...this.strides] as never,
        this.padding,
      );
    return this.rank === 1 ? onOneRow(x, (image) => pool(image, 1)) : pool(x);
  }
}

abstract class GlobalPooling extends withOptions(Spatial, () => ({keepdims: extra(flag(false))})) {
  protected abstract readonly reduce: (x: Tensor, axes: number[], keepDims: boolean) => Tensor;

  protected override outputImage({lengths, channels}: Image): Image {
    return {lengths: this.keepdims ? lengths.map(() => 1) : ([] as Shape), channels};
  }

  protected override forwardImage(x: Tensor, _kwargs: Kwargs): Tensor {
    return this.reduce(x, axesFrom(1, x.rank - 1), this.keepdims);
  }
}

export class MaxPooling1D extends Pooling {
  static override className = 'MaxPooling1D';
  static override rank = 1;
  protected readonly pool: Pool = maxPool;
}

export class MaxPooling2D extends Pooling {
  static override className = 'MaxPooling2D';
  static override rank = 2;
  protected readonly pool: Pool = maxPool;
}

export class MaxPooling3D extends Pooling {
  static override className = 'MaxPooling3D';
  static override rank = 3;
  protected readonly pool: Pool = maxPool3d;
}

export class AveragePooling1D extends Pooling {
  static override className = 'AveragePooling1D';
  static override rank = 1;
  protected readonly pool: Pool = avgPool;
}

export class AveragePooling2D extends Pooling {
  static override className = 'AveragePooling2D';
  static override rank = 2;
  protected readonly pool: Pool = avgPool;
}

export class AveragePooling3D extends Pooling {
  static override className = 'AveragePooling3D';
  static override rank = 3;
  protected readonly pool: Pool = avgPool3d;
}

export class GlobalMaxPooling1D extends GlobalPooling {
  static override className = 'GlobalMaxPooling1D';
  static override rank = 1;
  protected readonly reduce = max;
}

export class GlobalMaxPooling2D extends GlobalPooling {
  static override className = 'GlobalMaxPooling2D';
  static override rank = 2;
  protected readonly reduce = max;
}

export class GlobalMaxPooling3D extends GlobalPooling {
  static override className = 'GlobalMaxPooling3D';
  static override rank = 3;
  protected readonly reduce = max;
}

export class GlobalAveragePooling1D extends GlobalPooling {
  static override className = 'GlobalAveragePooling1D';
  static override rank = 1;
  protected readonly reduce = mean;

  /** Keras leaves masked steps out of the mean, and TensorFlow.js does not. */
  protected override forwardImage(x: Tensor, kwargs: Kwargs): Tensor {
    if (!this.keras || !kwargs.mask) return super.forwardImage(x, kwargs);
    const counted = (kwargs.mask as Tensor).cast('float32').reshape([...x.shape.slice(0, 2), 1]);
    return div(sum(mul(x, counted), 1, this.keepdims), sum(counted, 1, this.keepdims));
  }
}

export class GlobalAveragePooling2D extends GlobalPooling {
  static override className = 'GlobalAveragePooling2D';
  static override rank = 2;
  protected readonly reduce = mean;
}

export class GlobalAveragePooling3D extends GlobalPooling {
  static override className = 'GlobalAveragePooling3D';
  static override rank = 3;
  protected readonly reduce = mean;
}

/** Takes the largest value of each window of sequences. */
export const maxPooling1d = factory(MaxPooling1D);
/** Takes the largest value of each window of images. */
export const maxPooling2d = factory(MaxPooling2D);
/** Takes the largest value of each window of volumes. */
export const maxPooling3d = factory(MaxPooling3D);
/** Takes the mean of each window of sequences. */
export const averagePooling1d = factory(AveragePooling1D);
/** Takes the mean of each window of images. */
export const averagePooling2d = factory(AveragePooling2D);
/** Takes the mean of each window of volumes. */
export const averagePooling3d = factory(AveragePooling3D);
/** Takes the largest value of each channel of sequences. */
export const globalMaxPooling1d = factory(GlobalMaxPooling1D);
/** Takes the largest value of each channel of images. */
export const globalMaxPooling2d = factory(GlobalMaxPooling2D);
/** Takes the mean of each channel of sequences. */
export const globalAveragePooling1d = factory(GlobalAveragePooling1D);
/** Takes the mean of each channel of images. */
export const globalAveragePooling2d = factory(GlobalAveragePooling2D);
/** Takes the largest value of each channel of volumes. */
export const globalMaxPooling3d = factory(GlobalMaxPooling3D);
/** Takes the mean of each channel of volumes. */
export const globalAveragePooling3d = factory(GlobalAveragePooling3D);
