import {encodeText} from '../../../core/dtypes.js';
import {fail} from '../../../core/errors.js';
import {fingerprint} from '../../../core/fingerprint.js';
import type {Tensor} from '../../../core/tensor.js';
import {factory, withOptions} from '../../engine/built-in.js';
import {checked, maybe, oneOrMore, positive} from '../../engine/options.js';
import {fits, listOf, type Shape, shapesOf, show} from '../../engine/types.js';
import {Categorical, outputMode, type OutputMode, tokensIn, word} from './encoding.js';

const MASK = 2n ** 64n - 1n;

/** SipHash-2-4, which TensorFlow calls its strong hash. */
function sipHash([k0, k1]: bigint[], bytes: Uint8Array): bigint {
  const v = [
    0x736f6d6570736575n ^ k0,
    0x646f72616e646f6dn ^ k1,
    0x6c7967656e657261n ^ k0,
    0x7465646279746573n ^ k1,
  ];
  const turn = (x: bigint, by: bigint): bigint => ((x << by) & MASK) | (x >> (64n - by));
  const mix = (into: number, from: number, by: bigint): void => {
    v[into] = (v[into] + v[from]) & MASK;
    v[from] = turn(v[from], by) ^ v[into];
  };
  const rounds = (count: number): void => {
    for (let round = 0; round < count; round++) {
      mix(0, 1, 13n);
      mix(2, 3, 16n);
      v[0] = turn(v[0], 32n);
      mix(2, 1, 17n);
      mix(0, 3, 21n);
      v[2] = turn(v[2], 32n);
    }
  };
  const padded = new Uint8Array(8 * Math.floor(bytes.length / 8) + 8);
  padded.set(bytes);
  padded[padded.length - 1] = bytes.length;
  for (const piece of new BigUint64Array(padded.buffer)) {
    v[3] ^= piece;
    rounds(2);
    v[0] ^= piece;
  }
  v[2] ^= 0xffn;
  rounds(4);
  return v.reduce((a, b) => a ^ b);
}

/** One number, or two, that key the hash. */
export const salt = maybe(
  oneOrMore(
    checked<number>('a whole number from 0 to 2^53', (value) => Number.isSafeInteger(value) && value >= 0),
  ),
);

/** The bin of a value's text, as TensorFlow finds it. */
export function binOf(value: string | number, bins: number, key?: number | number[] | null): number {
  const bytes = encodeText(`${value}`);
  const hash =
    key == null
      ? fingerprint(bytes)
      : sipHash(
          [0, -1].map((at) => BigInt(listOf(key).at(at) as number)),
          bytes,
        );
  return Number(hash % BigInt(bins));
}

/** Puts strings or whole numbers in bins by their hashes. */
export class Hashing extends withOptions(Categorical, () => ({
  numBins: positive,
  /** A value that gets bin 0 to itself. */
  maskValue: maybe(checked<string | number>('text or a number', (value) => typeof value !== 'object')),
  salt,
  outputMode,
})) {
  static override className = 'Hashing';

  protected get depth(): number {
    return this.numBins;
  }

  protected override forward(x: Tensor): Tensor {
    const spare = Number(this.maskValue != null && this.numBins > 1);
    const bins = tokensIn(x).map((value) =>
      spare && value === this.maskValue ? 0 : spare + binOf(value, this.numBins - spare, this.salt),
    );
    return this.encoded(bins, this.outputShapeFor(x.shape));
  }
}

/** TensorFlow's way to join two fingerprints. */
function joined(first: bigint, second: bigint): bigint {
  const factor = 0xc6a4a7935bd1e995n;
  const times = (x: bigint): bigint => (x * factor) & MASK;
  const mixed = (x: bigint): bigint => x ^ (x >> 47n);
  return mixed(times(mixed(times(first ^ factor ^ times(mixed(times(second)))))));
}

/** Puts each combination of the values of several inputs in a bin. */
export class HashedCrossing extends withOptions(Categorical, () => ({
  numBins: positive,
  outputMode: word<OutputMode>('int', 'oneHot'),
})) {
  static override className = 'HashedCrossing';

  protected get depth(): number {
    return this.numBins;
  }

  override computeOutputShape(inputShape: Shape | Shape[]): Shape {
    const shapes = shapesOf(inputShape);
    const [shape] = shapes;
    if (
      shapes.length < 2 ||
      !shapes.every((other) => fits(other, shape) && other.slice(1).every((length) => length === 1))
    )
      fail(`it needs two inputs or more, with one value for each example, but got ${show(shapes)}.`);
    return this.outputShapeFor(shape);
  }

  protected override forwardAll(inputs: Tensor[]): Tensor {
    const shape = this.computeOutputShape(inputs.map((x) => x.shape));
    const columns = inputs.map((x) =>
      tokensIn(x).map((value) =>
        typeof value === 'string' ? fingerprint(encodeText(value)) : BigInt(value) & MASK,
      ),
    );
    const hashes = columns[0].map((_, row) =>
      columns.reduce((hash, column) => joined(hash, column[row]), 0xdecafcaffen),
    );
    return this.encoded(
      hashes.map((hash) => Number(hash % BigInt(this.numBins))),
      shape,
    );
  }
}

/** Puts strings or whole numbers in bins by their hashes. */
export const hashing = factory(Hashing);
/** Puts each combination of the values of several inputs in a bin. */
export const hashedCrossing = factory(HashedCrossing);
