// The layers that `keras.applications` defines for itself.
import type {Tensor} from '../../core/tensor.js';
import {add, mul} from '../../ops/arithmetic.js';
import {BuiltIn, withOptions} from '../engine/built-in.js';
import {Noise} from '../engine/noise.js';
import {fraction, positive, real} from '../engine/options.js';
import {type Kwargs, type Shape, shapesOf} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import {Constant} from '../weights/initializers.js';

/** ConvNeXt's trained factor for each channel. */
export class LayerScale extends withOptions(BuiltIn, () => ({initValues: real, projectionDim: positive})) {
  static override className = 'LayerScale';
  gamma!: LayerVariable;

  protected override buildFor(): void {
    this.gamma = this.addWeight(
      'gamma',
      [this.projectionDim],
      'float32',
      new Constant({value: this.initValues}),
    );
  }

  protected override forward(x: Tensor): Tensor {
    return mul(x, this.gamma.read());
  }
}

/** In training, drops whole examples of a branch. */
export class StochasticDepth extends withOptions(BuiltIn, () => ({dropPathRate: fraction})) {
  static override className = 'StochasticDepth';
  private readonly noise = new Noise(undefined);

  protected override forward(x: Tensor, {training}: Kwargs): Tensor {
    return training
      ? mul(
          x,
          this.noise.mask(
            x.shape.map((length, axis) => (axis ? 1 : length)),
            this.dropPathRate,
          ),
        )
      : x;
  }
}

/** Inception-ResNet's `inputs[0] + inputs[1] * scale`. */
export class CustomScaleLayer extends withOptions(BuiltIn, () => ({scale: real})) {
  static override className = 'CustomScaleLayer';

  override computeOutputShape(inputShape: Shape | Shape[]): Shape {
    return shapesOf(inputShape)[0];
  }

  protected override forwardAll([x, branch]: Tensor[]): Tensor {
    return add(x, mul(branch, this.scale));
  }
}
