import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {randomSource} from '../../core/random-source.js';
import {sizeOf} from '../../core/shapes.js';
import type {ConfigDict} from '../../core/serializable.js';
import {type Tensor, tensorOf} from '../../core/tensor.js';
import {fill} from '../../ops/filling.js';
import {randomNormal, randomUniform, truncatedNormal} from '../../ops/random.js';
import {normalSampler} from '../../ops/random/distributions.js';
import {choice, type Defaulted, real} from '../engine/options.js';
import {type Shape, show} from '../engine/types.js';
import {Configurable, objectOption} from './identifiers.js';

/** Gives a weight its first values. */
export abstract class Initializer extends Configurable {
  abstract apply(shape: Shape, dtype?: DataType): Tensor;
}

export type InitializerOption = Defaulted<Initializer | string | ConfigDict, Initializer>;

export function initializer(Default: new () => Initializer): InitializerOption {
  return objectOption('initializer', Initializer, () => new Default());
}

export interface SeedArgs {
  seed?: number;
}

export class Zeros extends Initializer {
  static readonly className = 'Zeros';

  apply(shape: Shape, dtype: DataType = 'float32'): Tensor {
    return fill(shape as number[], 0, dtype);
  }
}

export class Ones extends Initializer {
  static readonly className = 'Ones';

  apply(shape: Shape, dtype: DataType = 'float32'): Tensor {
    return fill(shape as number[], 1, dtype);
  }
}

export class Constant extends Initializer {
  static readonly className = 'Constant';
  readonly value: number | number[];

  constructor(args: {value: number | number[]}) {
    super();
    this.value = Array.isArray(args?.value) ? args.value : real.read(args?.value, 'value');
  }

  apply(shape: Shape, dtype: DataType = 'float32'): Tensor {
    if (typeof this.value === 'number') return fill(shape as number[], this.value, dtype);
    const values = this.value.flat(Infinity);
    const repeated = Float32Array.from(
      {length: sizeOf(shape as number[])},
      (_, index) => values[index % values.length],
    );
    return tensorOf(repeated, shape as number[], 'float32');
  }
}

export class RandomUniform extends Initializer {
  static readonly className = 'RandomUniform';
  readonly minval: number;
  readonly maxval: number;
  readonly seed?: number;

  constructor(args: SeedArgs & {minval?: number; maxval?: number} = {}) {
    super();
    this.minval = args.minval ?? -0.05;
    this.maxval = args.maxval ?? 0.05;
    this.seed = args.seed;
  }

  apply(shape: Shape, dtype?: DataType): Tensor {
    return randomUniform(shape as number[], this.minval, this.maxval, dtype, this.seed);
  }
}

export class RandomNormal extends Initializer {
  static readonly className: string = 'RandomNormal';
  readonly mean: number;
  readonly stddev: number;
  readonly seed?: number;

  constructor(args: SeedArgs & {mean?: number; stddev?: number} = {}) {
    super();
    this.mean = args.mean ?? 0;
    this.stddev = args.stddev ?? 0.05;
    this.seed = args.seed;
  }

  apply(shape: Shape, dtype?: DataType): Tensor {
    return randomNormal(shape as number[], this.mean, this.stddev, dtype as 'float32', this.seed);
  }
}

export class TruncatedNormal extends RandomNormal {
  static override readonly className = 'TruncatedNormal';

  override apply(shape: Shape, dtype?: DataType): Tensor {
    return truncatedNormal(shape as number[], this.mean, this.stddev, dtype as 'float32', this.seed);
  }
}

export class IdentityMatrix extends Initializer {
  static readonly className = 'Identity';
  readonly gain: number;

  constructor(args: {gain?: number} = {}) {
    super();
    this.gain = args.gain ?? 1;
  }

  apply(shape: Shape): Tensor {
    if (shape.length !== 2) fail(`the identity initializer makes matrices, not the shape ${show(shape)}.`);
    const [rows, columns] = shape as number[];
    const values = new Float32Array(rows * columns);
    for (let index = 0; index < Math.min(rows, columns); index++) values[index * (columns + 1)] = this.gain;
    return tensorOf(values, [rows, columns], 'float32');
  }
}

export interface VarianceScalingArgs extends SeedArgs {
  scale?: number;
  mode?: 'fanIn' | 'fanOut' | 'fanAvg';
  /** 'normal' is truncated too. */
  distribution?: 'normal' | 'uniform' | 'truncatedNormal' | 'untruncatedNormal';
}

/** Random values whose variance is `scale` over the number of inputs or outputs of a unit. */
export class VarianceScaling extends Initializer {
  static readonly className: string = 'VarianceScaling';
  readonly scale: number;
  readonly mode: NonNullable<VarianceScalingArgs['mode']>;
  readonly distribution: NonNullable<VarianceScalingArgs['distribution']>;
  readonly seed?: number | null;

  constructor(args: Omit<VarianceScalingArgs, 'seed'> & {seed?: number | null} = {}) {
    super();
    this.scale = args.scale ?? 1;
    if (!(this.scale >= 0)) fail(`'scale' must not be negative, but is ${this.scale}.`);
    this.mode = choice('fanIn', 'fanOut', 'fanAvg').read(args.mode, 'mode');
    const distributions = choice('normal', 'uniform', 'truncatedNormal', 'untruncatedNormal');
    this.distribution = distributions.read(args.distribution, 'distribution');
    this.seed = args.seed;
  }

  /** The presets are saved as what they stand for. */
  override getClassName(): string {
    return VarianceScaling.className;
  }

  apply(shape: Shape, dtype?: DataType): Tensor {
    const lengths = shape as number[];
    const field = sizeOf(lengths.slice(0, -2));
    const [fanIn, fanOut] =
      lengths.length < 2
        ? [0, 0].fill(Math.sqrt(sizeOf(lengths)))
        : lengths.slice(-2).map((length) => length * field);
    const variance = this.scale / Math.max(1, {fanIn, fanOut, fanAvg: (fanIn + fanOut) / 2}[this.mode]);
    const seed = this.seed ?? undefined;
    const limit = Math.sqrt(3 * variance);
    if (this.distribution === 'uniform') return randomUniform(lengths, -limit, limit, dtype, seed);
    const normal = this.distribution === 'untruncatedNormal' ? randomNormal : truncatedNormal;
    return normal(lengths, 0, Math.sqrt(variance), dtype as 'float32', seed);
  }
}

export interface Preset {
  new (args?: SeedArgs): VarianceScaling;
  className: string;
  fromConfig: typeof VarianceScaling.fromConfig;
}

function preset(className: string, settings: VarianceScalingArgs): Preset {
  return class extends VarianceScaling {
    static override readonly className = className;

    constructor(args?: SeedArgs) {
      super({...settings, seed: args ? args.seed : null});
    }
  };
}

export const GlorotUniform = preset('GlorotUniform', {mode: 'fanAvg', distribution: 'uniform'});
export const GlorotNormal = preset('GlorotNormal', {mode: 'fanAvg'});
export const HeUniform = preset('HeUniform', {scale: 2, distribution: 'uniform'});
export const HeNormal = preset('HeNormal', {scale: 2});
export const LeCunUniform = preset('LeCunUniform', {distribution: 'uniform'});
export const LeCunNormal = preset('LeCunNormal', {});

/** Makes vectors orthonormal, in place, by the modified Gram-Schmidt process. */
function orthonormalize(vectors: Float64Array[]): void {
  const dot = (a: Float64Array, b: Float64Array): number => {
    let sum = 0;
    for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
    return sum;
  };
  vectors.forEach((vector, count) => {
    for (const earlier of vectors.slice(0, count)) {
      const share = dot(vector, earlier);
      for (let index = 0; index < vector.length; index++) vector[index] -= share * earlier[index];
    }
    const length = Math.sqrt(dot(vector, vector));
    for (let index = 0; index < vector.length; index++) vector[index] /= length;
  });
}

/** A random matrix whose rows or columns, whichever are fewer, are orthonormal. */
export class Orthogonal extends Initializer {
  static readonly className = 'Orthogonal';
  readonly gain: number;
  readonly seed?: number;

  constructor(args: SeedArgs & {gain?: number} = {}) {
    super();
    this.gain = args.gain ?? 1;
    this.seed = args.seed;
  }

  apply(shape: Shape): Tensor {
    if (shape.length < 2) fail(`the orthogonal initializer needs two axes or more, but got ${show(shape)}.`);
    const lengths = shape as number[];
    return randomSource(lengths, 'float32', () =>
      this.draw(sizeOf(lengths.slice(0, -1)), lengths[lengths.length - 1]),
    );
  }

  private draw(rows: number, columns: number): Float32Array {
    const length = Math.max(rows, columns);
    const vectors = Array.from({length: Math.min(rows, columns)}, () => new Float64Array(length));
    const normal = normalSampler(this.seed);
    for (let index = 0; index < length; index++) for (const vector of vectors) vector[index] = normal();
    orthonormalize(vectors);
    return new Float32Array(rows * columns).map((_, index) => {
      const [row, column] = [Math.floor(index / columns), index % columns];
      return this.gain * (rows < columns ? vectors[row][column] : vectors[column][row]);
    });
  }
}
