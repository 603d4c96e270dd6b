import type {Tensor} from '../../core/tensor.js';
import {fusedMatMul} from '../../ops/fused/products.js';
import {activation, withActivation} from '../activations/activation.js';
import {type ArgsFor, BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {flag, positive} from '../engine/options.js';
import type {Shape} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import {GlorotNormal, Zeros} from '../weights/initializers.js';
import {regularizer} from '../weights/regularizers.js';
import {weightOptions} from '../weights/weight-options.js';

/** `x · kernel + bias` over the last axis of an input of any rank. */
export function project(
  x: Tensor,
  kernel: Tensor,
  bias?: Tensor,
  name?: 'linear' | 'relu' | 'relu6',
): Tensor {
  if (x.rank === 2) return fusedMatMul({a: x, b: kernel, bias, activation: name});
  const rows = x.reshape([-1, x.shape[x.rank - 1]]);
  return project(rows, kernel, bias, name).reshape([...x.shape.slice(0, -1), kernel.shape[1] as number]);
}

const DenseOptions = withOptions(BuiltIn, () => ({
  units: positive,
  activation: activation(),
  useBias: flag(true),
  ...weightOptions('kernel', GlorotNormal),
  ...weightOptions('bias', Zeros),
  activityRegularizer: regularizer,
}));

export type DenseLayerArgs = ArgsFor<typeof DenseOptions> & {inputDim?: number};

/** `activation(x · kernel + bias)`. */
export class Dense extends DenseOptions {
  static override className = 'Dense';
  override supportsMasking = true;
  kernel!: LayerVariable;
  bias: LayerVariable | null = null;

  constructor(args: DenseLayerArgs) {
    super(args);
    this.inputSpec = [{minNDim: 2}];
    if (args.inputDim != null) this.batchInputShape ??= [args.batchSize ?? null, args.inputDim];
  }

  protected override buildFor(shape: Shape): void {
    const features = shape.at(-1) ?? null;
    this.kernel = this.addConfiguredWeight('kernel', [features, this.units]);
    if (this.useBias) this.bias = this.addConfiguredWeight('bias', [this.units]);
    this.inputSpec = [{minNDim: 2, axes: {[-1]: features}}];
  }

  protected override outputShapeFor(shape: Shape): Shape {
    return [...shape.slice(0, -1), this.units];
  }

  protected override forward(x: Tensor): Tensor {
    const kernel = this.kernel.read();
    return withActivation(this.activation, (name) => project(x, kernel, this.bias?.read(), name));
  }
}

/** A fully connected layer. */
export const dense = factory(Dense);
