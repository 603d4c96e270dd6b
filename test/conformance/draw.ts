import seedrandom from 'seedrandom';

export type DataType = 'float32' | 'int32' | 'bool' | 'string' | 'complex64';

/** A tensor as plain data. Complex values are interleaved. */
export interface TensorData {
  shape: number[];
  dtype: DataType;
  values: (number | string)[];
}

/** One call of a kernel. */
export interface KernelCase {
  inputs: Record<string, TensorData | undefined> | TensorData[];
  attrs?: Record<string, unknown>;
  /** Allowed error of a float, relative to max(1, |value|). Other dtypes must be exact. */
  tolerance?: number;
  /** Float inputs by which the kernel is not differentiated. */
  constants?: string[];
}

/** Draws a call of one kernel. Each file in `cases/` exports these under the kernels' names. */
export type CaseMaker = (draw: Draw) => KernelCase;

export const NUMERIC: DataType[] = ['float32', 'int32'];
export const REAL: DataType[] = ['float32', 'int32', 'bool'];
export const EVERY: DataType[] = ['float32', 'int32', 'bool', 'string', 'complex64'];

const AWKWARD_FLOATS = [0, -0, 1, -1, 0.5, -2.5, NaN, Infinity, -Infinity];
const AWKWARD_INTS = [0, 1, -1, 2 ** 24 + 1, -(2 ** 24) - 3, 2 ** 31 - 1, -(2 ** 31)];

/**
 * Seeded random choices. When `smooth`, as for finite differences, tensors are small, not empty and float32 where
 * they may be, and no two values are close, so that a small step crosses no tie or kink.
 */
export class Draw {
  readonly random: () => number;
  private readonly used: number[] = [];

  constructor(
    seed: string,
    readonly smooth = false,
  ) {
    this.random = seedrandom(seed);
  }

  /** A whole number from `low` to `high`, both included. */
  int(low: number, high: number) {
    return low + Math.floor(this.random() * (high - low + 1));
  }

  chance(probability = 0.5) {
    return this.random() < probability;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.int(0, choices.length - 1)];
  }

  shuffle<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.int(0, left.length - 1), 1)[0]);
  }

  dtype(choices: DataType[] = REAL): DataType {
    return choices.includes('float32') && (this.smooth || this.chance(0.3)) ? 'float32' : this.pick(choices);
  }

  /** A shape of a few hundred elements at most. Some are empty, and some have one axis longer than a SIMD tile. */
  shape(minRank = 0, maxRank = 6, {empty = true} = {}): number[] {
    const rank = this.int(minRank, this.smooth ? Math.max(minRank, Math.min(maxRank, 3)) : maxRank);
    const shape = Array.from({length: rank}, () => this.int(1, rank > 3 || this.smooth ? 3 : 5));
    if (rank === 0 || this.smooth) return shape;
    if (rank < 5 && this.chance(0.4)) shape[this.int(0, rank - 1)] = this.int(6, 37);
    if (empty && this.chance(0.08)) shape[this.int(0, rank - 1)] = 0;
    return shape;
  }

  /** A shape that broadcasts to `shape`. */
  broadcastable(shape: number[]): number[] {
    if (this.chance(0.3)) return shape;
    return shape.slice(this.int(0, shape.length)).map((length) => (this.chance(0.3) ? 1 : length));
  }

  /** An axis, which half the time counts from the end. */
  axis(rank: number) {
    return this.int(-rank, rank - 1);
  }

  /** Some distinct axes in any order. */
  axes(rank: number): number[] {
    return this.shuffle([...Array(rank).keys()]).slice(0, this.int(0, rank));
  }

  private float(low: number, high: number) {
    const gap = (high - low) / 300;
    const isClear = (value: number) =>
      Math.abs(value - Math.round(value * 2) / 2) > gap &&
      this.used.every((other) => Math.abs(Math.abs(other) - Math.abs(value)) > gap);
    let value = low + this.random() * (high - low);
    for (let tries = 0; this.smooth && tries < 50 && !isClear(value); tries++)
      value = low + this.random() * (high - low);
    if (this.smooth) this.used.push(value);
    return Math.fround(value);
  }

  /** Values from `low` to `high`. With `awkward`, some tensors also hold NaN, infinities, zeros and huge integers. */
  tensor(
    shape: number[],
    dtype: DataType = 'float32',
    {low = -4, high = 4, awkward = true} = {},
  ): TensorData {
    const share = awkward && !this.smooth && this.chance() ? 0.15 : 0;
    const element = () => {
      if (dtype === 'string') return this.pick(['', 'a', 'bc', 'żółw', '你好', 'a b']);
      if (dtype === 'bool') return this.int(0, 1);
      if (dtype === 'int32')
        return this.chance(share) ? this.pick(AWKWARD_INTS) : this.int(Math.ceil(low), Math.floor(high));
      return dtype === 'float32' && this.chance(share) ? this.pick(AWKWARD_FLOATS) : this.float(low, high);
    };
    const length = shape.reduce((size, each) => size * each, dtype === 'complex64' ? 2 : 1);
    return {shape, dtype, values: Array.from({length}, element)};
  }

  /** int32 values from 0 up to but not including `limit`. */
  indices(shape: number[], limit: number): TensorData {
    return this.tensor(shape, 'int32', {low: 0, high: limit - 1, awkward: false});
  }
}
