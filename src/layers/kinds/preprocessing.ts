import {fail} from '../../core/errors.js';
import {parseAxes} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {add, div, maximum, mul, sub} from '../../ops/arithmetic.js';
import {tensor} from '../../ops/creation.js';
import {oneHot} from '../../ops/gathering.js';
import {sqrt} from '../../ops/math.js';
import {max, sum} from '../../ops/reduction.js';
import {moments} from '../../ops/statistics.js';
import {type AdaptBatch, type AdaptDataset, type Adapted, adapting} from '../engine/adapting.js';
import {BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {checked, choice, flag, list, maybe, neutral, or, positive, real, whole} from '../engine/options.js';
import {axesFrom, type Kwargs, type Shape} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import {Ones} from '../weights/initializers.js';
import {L1L2} from '../weights/regularizers.js';
import {alignedWith} from './normalization.js';

const numbers = checked<number | number[]>('a number or a list of numbers', (value) =>
  [value].flat(Infinity).every((member) => typeof member === 'number'),
);

export class Rescaling extends withOptions(BuiltIn, () => ({scale: numbers, offset: or(numbers, 0)})) {
  static override className = 'Rescaling';
  override supportsMasking = Boolean(this.keras);

  protected override forward(x: Tensor): Tensor {
    return add(mul(x, this.scale), this.offset);
  }
}

/** Shifts and scales by a mean and a variance that are given, or that Keras has adapted to some data. */
export class Normalization extends withOptions(BuiltIn, () => ({
  axis: {read: (axes: number | number[] | null = -1, name = '') => list(whole).read(axes ?? [], name)},
  invert: flag(false),
  mean: maybe(numbers),
  variance: maybe(numbers),
})) {
  static override className = 'Normalization';
  override supportsMasking = true;
  private adapted?: LayerVariable[];

  private axesOf(rank: number): number[] {
    return parseAxes(this.axis, rank).sort((a, b) => a - b);
  }

  protected override buildFor(shape: Shape): void {
    if ((this.mean == null) !== (this.variance == null))
      fail("it needs both 'mean' and 'variance', or neither.");
    if (this.mean != null) return;
    const kept = this.axesOf(shape.length).map((axis) => shape[axis]);
    this.adapted = [
      this.addWeight('mean', kept, 'float32', null, null, false),
      this.addWeight('variance', kept, 'float32', new Ones(), null, false),
    ];
    this.addWeight('count', [], 'int32', null, null, false);
  }

  /** Finds the mean and the variance of some data. */
  adapt<Data extends AdaptBatch | AdaptDataset>(data: Data): Adapted<Data> {
    const parts: {count: number; means: number[]; variances: number[]}[] = [];
    const take = (x: Tensor): void => {
      const kept = this.axesOf(x.rank);
      this.ensureBuilt(x.shape.map((length, axis) => (kept.includes(axis) ? length : null)));
      const found = moments(
        x.cast('float32'),
        axesFrom(0, x.rank).filter((axis) => !kept.includes(axis)),
      );
      const [means, variances] = [found.mean, found.variance].map((values) => [...values.dataSync()]);
      parts.push({count: x.size, means, variances});
    };
    return adapting(this.name, data, take, () => {
      const total = parts.reduce((sum, {count}) => sum + count, 0);
      const pooled = (of: (part: (typeof parts)[0], at: number) => number): number[] =>
        parts[0].means.map((_, at) =>
          parts.reduce((sum, part) => sum + (of(part, at) * part.count) / total, 0),
        );
      const center = pooled(({means}, at) => means[at]);
      const spread = pooled(({means, variances}, at) => variances[at] + (means[at] - center[at]) ** 2);
      const weights = this.adapted ?? fail("it has a 'mean' and a 'variance' already.");
      [center, spread].forEach((values, at) =>
        weights[at].write(tensor(values, weights[at].shape as number[])),
      );
    });
  }

  protected override forward(x: Tensor): Tensor {
    const given =
      this.adapted?.map((weight) => weight.read()) ??
      [this.mean, this.variance].map((values) => tensor(values as number[]));
    const [mean, variance] = given.map((values) =>
      values.size === 1 ? values.reshape([]) : alignedWith(x, this.axesOf(x.rank), values),
    );
    const deviation = maximum(sqrt(variance), 1e-7);
    return this.invert ? add(mul(x, deviation), mean) : div(sub(x, mean), deviation);
  }
}

export class CategoryEncoding extends withOptions(BuiltIn, () => ({
  numTokens: positive,
  outputMode: choice('multiHot', 'oneHot', 'count'),
  sparse: neutral(false),
})) {
  static override className = 'CategoryEncoding';
  protected override needsFloats = false;
  /** Checking the range reads the values. Keras has no such check. */
  override traceable = Boolean(this.keras);

  protected override outputShapeFor(shape: Shape): Shape {
    const keepsLast = this.outputMode === 'oneHot' && (shape.at(-1) !== 1 || shape.length === 1);
    return [...(keepsLast ? shape : shape.slice(0, -1)), this.numTokens];
  }

  protected override forward(x: Tensor, {countWeights}: Kwargs): Tensor {
    const {numTokens, outputMode} = this;
    const tokens = x.cast('int32');
    const stray = this.keras ? undefined : tokens.dataSync().find((token) => token < 0 || token >= numTokens);
    if (stray != null) fail(`its inputs must be from 0 to ${numTokens - 1}, but one is ${stray}.`);
    if (countWeights && outputMode !== 'count') fail("'countWeights' needs the output mode 'count'.");
    const hot = oneHot(tokens.flatten(), numTokens, 1, 0, 'float32').reshape([
      ...(x.rank ? x.shape : [1]),
      numTokens,
    ]);
    if (outputMode === 'oneHot') return hot.reshape(this.outputShapeFor(x.shape) as number[]);
    if (outputMode === 'multiHot') return max(hot, -2);
    return sum(countWeights ? mul(hot, (countWeights as Tensor).reshape([...x.shape, 1])) : hot, -2);
  }
}

export class ActivityRegularization extends withOptions(BuiltIn, () => ({l1: or(real, 0), l2: or(real, 0)})) {
  static override className = 'ActivityRegularization';
  override supportsMasking = true;
  override activityRegularizer = new L1L2({l1: this.l1, l2: this.l2});
}

/** `x * scale + offset`. */
export const rescaling = factory(Rescaling);
/** Turns whole numbers into one-hot, multi-hot or count vectors. */
export const categoryEncoding = factory(CategoryEncoding);
/** Shifts and scales by a mean and a variance, which `adapt` can find. */
export const normalization = factory(Normalization);
/** Adds a penalty on its input to the loss. */
export const activityRegularization = factory(ActivityRegularization);
