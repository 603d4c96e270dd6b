import {fail} from '../../core/errors.js';
import {parseAxes, parseAxis} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {add, div, mul, sub} from '../../ops/arithmetic.js';
import {rsqrt, square} from '../../ops/math.js';
import {broadcastTo} from '../../ops/movement.js';
import {batchNorm} from '../../ops/normalization.js';
import {mean, sum} from '../../ops/reduction.js';
import {layerNorm, rmsNorm} from '../../ops/transformer.js';
import {BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {extra, flag, oneOrMore, or, real, whole} from '../engine/options.js';
import {axesFrom, type Kwargs, listOf, type Mask, type Shape} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import {constraint} from '../weights/constraints.js';
import {initializer, Ones, Zeros} from '../weights/initializers.js';
import {weightOptions} from '../weights/weight-options.js';

/** A weight that has only the given axes of `x`, shaped so as to broadcast against it. */
export function alignedWith(x: Tensor, axes: number[], weight: Tensor): Tensor {
  return weight.reshape(
    x.shape.map((length, axis) => (axes.includes(axis) ? length : 1)).slice(Math.min(...axes)),
  );
}

/** `x` less its mean over some axes, with that mean and the variance. Steps that a mask leaves out do not count. */
function centered(
  x: Tensor,
  axes: number[],
  mask?: Mask,
): {deviation: Tensor; average: Tensor; variance: Tensor} {
  const counted = mask && broadcastTo(mask.cast('float32').reshape([...mask.shape, 1]), x.shape);
  const count = counted && add(sum(counted, axes, true), 1e-7);
  const meanOf = (values: Tensor): Tensor =>
    counted && count ? div(sum(mul(values, counted), axes, true), count) : mean(values, axes, true);
  const average = meanOf(x);
  const deviation = sub(x, average);
  return {deviation, average, variance: meanOf(square(deviation))};
}

/** Normalizes, and then scales by `gamma` and shifts by `beta` along `axis`. */
class Normalizing extends withOptions(BuiltIn, () => ({
  axis: or(oneOrMore(whole), -1),
  epsilon: or(real, 1e-3),
  center: flag(true),
  scale: flag(true),
  ...weightOptions('beta', Zeros),
  ...weightOptions('gamma', Ones),
})) {
  override supportsMasking = true;
  gamma: LayerVariable | null = null;
  beta: LayerVariable | null = null;

  protected axesOf(rank: number): number[] {
    return parseAxes(this.axis, rank).sort((a, b) => a - b);
  }

  protected isAlongLastAxis({rank}: Tensor): boolean {
    return this.axesOf(rank)[0] === rank - 1;
  }

  protected weightShape(shape: Shape): Shape {
    return this.axesOf(shape.length).map((axis) => shape[axis]);
  }

  protected override buildFor(shape: Shape): void {
    if (this.scale) this.gamma = this.addConfiguredWeight('gamma', this.weightShape(shape));
    if (this.center) this.beta = this.addConfiguredWeight('beta', this.weightShape(shape));
    const axes = Object.fromEntries(this.axesOf(shape.length).map((axis) => [axis, shape[axis]]));
    this.inputSpec = [{ndim: shape.length, axes}];
  }

  protected scaled(x: Tensor): Tensor {
    return this.gamma ? mul(x, alignedWith(x, this.axesOf(x.rank), this.gamma.read())) : x;
  }

  protected shifted(x: Tensor): Tensor {
    return this.beta ? add(x, alignedWith(x, this.axesOf(x.rank), this.beta.read())) : x;
  }

  protected standardized(x: Tensor, axes: number[]): Tensor {
    const {deviation, variance} = centered(x, axes);
    return mul(deviation, rsqrt(add(variance, this.epsilon)));
  }
}

export class BatchNormalization extends withOptions(Normalizing, () => ({
  momentum: or(real, 0.99),
  movingMeanInitializer: initializer(Zeros),
  movingVarianceInitializer: initializer(Ones),
})) {
  static override className = 'BatchNormalization';
  movingMean!: LayerVariable;
  movingVariance!: LayerVariable;

  protected override buildFor(shape: Shape): void {
    super.buildFor(shape);
    this.movingMean = this.addConfiguredWeight('moving_mean', this.weightShape(shape), 'movingMean', false);
    this.movingVariance = this.addConfiguredWeight(
      'moving_variance',
      this.weightShape(shape),
      'movingVariance',
      false,
    );
  }

  protected override forward(x: Tensor, {training, mask}: Kwargs): Tensor {
    const kept = this.axesOf(x.rank);
    const aligned = (weight: LayerVariable | null): Tensor | undefined =>
      weight ? alignedWith(x, kept, weight.read()) : undefined;
    const [gamma, beta] = [aligned(this.gamma), aligned(this.beta)];
    if (!training || this.isFrozen) {
      return batchNorm(
        x,
        aligned(this.movingMean) as Tensor,
        aligned(this.movingVariance) as Tensor,
        beta,
        gamma,
        this.epsilon,
      );
    }
    const {deviation, average, variance} = centered(
      x,
      axesFrom(0, x.rank).filter((axis) => !kept.includes(axis)),
      this.keras && mask?.rank === x.rank - 1 ? mask : null,
    );
    this.follow(this.movingMean, average);
    this.follow(this.movingVariance, variance);
    const factor = rsqrt(add(variance, this.epsilon));
    return this.shifted(mul(deviation, gamma ? mul(factor, gamma) : factor));
  }

  private follow(moving: LayerVariable, value: Tensor): void {
    const old = moving.read();
    old.assign(sub(old, mul(sub(old, value.reshape(old.shape)), 1 - this.momentum)));
  }
}

export class LayerNormalization extends withOptions(Normalizing, () => ({
  betaConstraint: extra(constraint),
  gammaConstraint: extra(constraint),
})) {
  static override className = 'LayerNormalization';

  protected override buildFor(shape: Shape): void {
    this.axis = this.axesOf(shape.length);
    super.buildFor(shape);
  }

  protected override forward(x: Tensor): Tensor {
    if (this.isAlongLastAxis(x)) return layerNorm(x, this.gamma?.read(), this.beta?.read(), this.epsilon);
    return this.shifted(this.scaled(this.standardized(x, this.axesOf(x.rank))));
  }
}

export class GroupNormalization extends withOptions(Normalizing, () => ({groups: or(whole, 32)})) {
  static override className = 'GroupNormalization';

  protected override forward(x: Tensor): Tensor {
    const axis = parseAxis(listOf(this.axis)[0], x.rank);
    const channels = x.shape[axis];
    const groups = this.groups === -1 ? channels : this.groups;
    if (channels % groups !== 0) fail(`${groups} groups do not divide ${channels} channels.`);
    const grouped = x.reshape([
      ...x.shape.slice(0, axis),
      groups,
      channels / groups,
      ...x.shape.slice(axis + 1),
    ]);
    const within = axesFrom(1, grouped.rank).filter((other) => other !== axis);
    return this.shifted(this.scaled(this.standardized(grouped, within).reshape(x.shape)));
  }
}

export class RMSNormalization extends withOptions(Normalizing, () => ({epsilon: or(real, 1e-6)})) {
  static override className = 'RMSNormalization';
  override supportsMasking = !this.keras;

  protected override buildFor(shape: Shape): void {
    this.gamma = this.addConfiguredWeight('scale', this.weightShape(shape), 'gamma');
  }

  protected override forward(x: Tensor): Tensor {
    if (this.isAlongLastAxis(x)) return rmsNorm(x, this.gamma?.read(), undefined, this.epsilon);
    return this.scaled(mul(x, rsqrt(add(mean(square(x), this.axis, true), this.epsilon))));
  }
}

/** Normalizes each channel: in training over the batch, and otherwise by the moving averages from training. */
export const batchNormalization = factory(BatchNormalization);
/** Normalizes each example over some axes, by default the last. */
export const layerNormalization = factory(LayerNormalization);
/** Normalizes each group of channels of each example. */
export const groupNormalization = factory(GroupNormalization);
/** Divides each example by its root mean square, by default over the last axis. */
export const rmsNormalization = factory(RMSNormalization);
