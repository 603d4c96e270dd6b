import {parseAxes} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {clipByValue, elu as eluOp, leakyRelu, prelu as preluOp, relu, relu6} from '../../ops/activation.js';
import {add, minimum, mul, sub} from '../../ops/arithmetic.js';
import {greater, where} from '../../ops/logic.js';
import {exp} from '../../ops/math.js';
import {softmax as softmaxOp} from '../../ops/softmax.js';
import {logSumExp} from '../../ops/statistics.js';
import {activate, activation as activationOption} from '../activations/activation.js';
import {type ArgsFor, BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {noteLogits} from '../engine/logits.js';
import {extra, list, maybe, oneOrMore, or, real, whole} from '../engine/options.js';
import type {Kwargs, Shape} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import {Zeros} from '../weights/initializers.js';
import {weightOptions} from '../weights/weight-options.js';

/** A layer that passes masks on in Keras, and drops them in TensorFlow.js. */
class KerasMasking extends BuiltIn {
  override supportsMasking = Boolean(this.keras);
}

export class Activation extends withOptions(BuiltIn, () => ({activation: activationOption()})) {
  static override className = 'Activation';
  override supportsMasking = true;

  protected override forward(x: Tensor): Tensor {
    return activate(this.activation, x);
  }
}

export function generalRelu(x: Tensor, negativeSlope = 0, maxValue?: number | null, threshold = 0): Tensor {
  if (negativeSlope === 0 && threshold === 0) {
    return maxValue == null ? relu(x) : maxValue === 6 ? relu6(x) : clipByValue(x, 0, maxValue);
  }
  return where(
    greater(x, threshold),
    minimum(x, maxValue ?? Infinity),
    mul(sub(x, threshold), negativeSlope),
  );
}

export class ReLU extends withOptions(BuiltIn, () => ({
  maxValue: maybe(real),
  negativeSlope: extra(or(real, 0)),
  threshold: extra(or(real, 0)),
})) {
  static override className = 'ReLU';
  override supportsMasking = true;

  protected override forward(x: Tensor): Tensor {
    return generalRelu(x, this.negativeSlope, this.maxValue, this.threshold);
  }
}

export class LeakyReLU extends withOptions(KerasMasking, () => ({alpha: or(real, 0.3)})) {
  static override className = 'LeakyReLU';

  protected override forward(x: Tensor): Tensor {
    return leakyRelu(x, this.alpha);
  }
}

export class PReLU extends withOptions(BuiltIn, () => ({
  ...weightOptions('alpha', Zeros),
  sharedAxes: {
    read: (axes?: number | number[] | null, name = '') => maybe(list(whole)).read(axes, name) ?? null,
  },
})) {
  static override className = 'PReLU';
  override supportsMasking = true;
  alpha!: LayerVariable;

  protected override buildFor(shape: Shape): void {
    const shared = parseAxes(this.sharedAxes ?? [], shape.length);
    this.alpha = this.addConfiguredWeight(
      'alpha',
      shape.map((length, axis) => (shared.includes(axis) ? 1 : length)).slice(1),
    );
  }

  protected override forward(x: Tensor): Tensor {
    return preluOp(x, this.alpha.read());
  }
}

export class ELU extends withOptions(KerasMasking, () => ({alpha: or(real, 1)})) {
  static override className = 'ELU';

  protected override forward(x: Tensor): Tensor {
    return this.alpha === 1 ? eluOp(x) : where(greater(x, 0), x, mul(eluOp(x), this.alpha));
  }
}

export class ThresholdedReLU extends withOptions(KerasMasking, () => ({theta: or(real, 1)})) {
  static override className = 'ThresholdedReLU';

  protected override forward(x: Tensor): Tensor {
    return mul(x, greater(x, this.theta).cast('float32'));
  }
}

/** Lowers the scores that a mask leaves out so far that a softmax gives them nothing. */
export function maskScores(scores: Tensor | number, mask: Tensor): Tensor {
  return add(scores, mul(sub(1, mask.cast('float32')), -1e9));
}

const SoftmaxOptions = withOptions(KerasMasking, () => ({axis: or(oneOrMore(whole), 1)}));

export class Softmax extends SoftmaxOptions {
  static override className = 'Softmax';
  private readonly hasAxis: boolean;

  constructor(args: ArgsFor<typeof SoftmaxOptions> = {}) {
    super(args);
    this.hasAxis = args.axis != null;
  }

  protected override buildFor(shape: Shape): void {
    if (!this.hasAxis && shape.length !== 2) this.axis = -1;
  }

  protected override forward(x: Tensor, {mask}: Kwargs): Tensor {
    const scores = mask ? maskScores(x, mask) : x;
    const axes = parseAxes(this.axis, x.rank);
    if (!mask && axes.length === 1 && axes[0] === x.rank - 1) return noteLogits('softmax', x, softmaxOp(x));
    return axes.length === 1 ? softmaxOp(scores, axes[0]) : exp(sub(scores, logSumExp(scores, axes, true)));
  }
}

/** Applies an activation function. */
export const activation = factory(Activation);
/** `max(x, 0)`, up to `maxValue`. */
export const reLU = factory(ReLU);
/** `x` where it is positive, and `alpha * x` elsewhere. */
export const leakyReLU = factory(LeakyReLU);
/** A leaky ReLU whose slopes are trained. */
export const prelu = factory(PReLU);
/** `x` where it is positive, and `alpha * (exp(x) - 1)` elsewhere. */
export const elu = factory(ELU);
/** `x` where it is above `theta`, and 0 elsewhere. */
export const thresholdedReLU = factory(ThresholdedReLU);
/** Turns scores into probabilities along an axis, by default the last. */
export const softmax = factory(Softmax);
