import type {Tensor} from '../../core/tensor.js';
import {type ArgsFor, BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {layerOption} from '../engine/layer-option.js';
import type {Layer} from '../engine/layer.js';
import {type Kwargs, listOf, type Shape, shapesOf} from '../engine/types.js';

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

  /** The steps become a longer batch, so that the layer runs once. */
  protected override forward(x: Tensor, {training}: Kwargs): Tensor {
    const [batch, length, ...features] = x.shape as number[];
    const [output] = listOf(
      this.layer.apply(x.reshape([batch * length, ...features]), {training}) as Tensor | Tensor[],
    );
    return output.reshape([batch, length, ...output.shape.slice(1)]);
  }
}

/** Applies one layer to every step of sequences. */
export const timeDistributed = factory(TimeDistributed);
