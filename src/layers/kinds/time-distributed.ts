import type {Tensor} from '../../core/tensor.js';
import {stack} from '../../ops/joining.js';
import {unstack} from '../../ops/slicing.js';
import {type ArgsFor, BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {layerOption} from '../engine/layer-option.js';
import type {Layer} from '../engine/layer.js';
import {layersWithin} from '../engine/sublayers.js';
import {type Kwargs, listOf, type Mask, type Shape, shapesOf} from '../engine/types.js';

const TimeDistributedOptions = withOptions(BuiltIn, () => ({
  layer: layerOption<Layer>('a layer', () => true),
}));

export class TimeDistributed extends TimeDistributedOptions {
  static override className = 'TimeDistributed';
  override supportsMasking = true;
  protected override needsFloats = false;

  constructor(args: ArgsFor<typeof TimeDistributedOptions>) {
    super(args);
    this.inputSpec = [{minNDim: 3}];
    this.trainable_ = this.layer.trainable && this.trainable_;
    if (!this.trainable_) this.trainable = false;
  }

  override get innerLayers(): Layer[] {
    return [this.layer];
  }

  override get trainable(): boolean {
    return this.trainable_;
  }

  override set trainable(trainable: boolean) {
    this.layer.trainable = trainable;
    super.trainable = trainable;
  }

  protected override buildFor([batch, , ...features]: Shape): void {
    this.layer.ensureBuilt([batch, ...features], '');
  }

  protected override outputShapeFor([batch, length, ...features]: Shape): Shape {
    return [batch, length, ...shapesOf(this.layer.computeOutputShape([batch, ...features]))[0].slice(1)];
  }

  protected override forward(x: Tensor, {training, mask}: Kwargs): Tensor {
    const [batch, length, ...features] = x.shape as number[];
    const given: Mask = this.keras && mask?.rank === x.rank - 1 ? mask : undefined;
    const run = (step: Tensor, stepMask: Mask): Tensor =>
      listOf(this.layer.apply(step, {training, ...(stepMask && {mask: stepMask})}) as Tensor | Tensor[])[0];
    // Keras 3 calls the layer once for each step, which shows in the statistics of a batch normalization.
    if (
      this.keras === 3 &&
      training &&
      layersWithin(this.layer).some((layer) => 'movingMean' in layer && layer.trainable)
    ) {
      const masks = given ? unstack(given, 1) : [];
      return stack(
        unstack(x, 1).map((step, index) => run(step, masks[index])),
        1,
      );
    }
    // The steps become a longer batch, so that the layer runs once.
    const output = run(
      x.reshape([batch * length, ...features]),
      given?.reshape([batch * length, ...features.slice(0, -1)]),
    );
    return output.reshape([batch, length, ...output.shape.slice(1)]);
  }
}

/** Applies one layer to every step of sequences. */
export const timeDistributed = factory(TimeDistributed);
