import {fail} from '../../core/errors.js';
import type {ConfigDict} from '../../core/serializable.js';
import type {Tensor} from '../../core/tensor.js';
import {deserializeLayer} from '../engine/deserialize.js';
import type {Layer} from '../engine/layer.js';
import {serialize} from '../engine/registry.js';
import {ActivationFunction} from './activation.js';

/** A layer without weights, such as LeakyReLU, which Keras accepts as an activation. */
export class LayerActivation extends ActivationFunction {
  static readonly className = 'LayerActivation';
  private readonly layer: Layer;

  constructor(args: {layer: ConfigDict}) {
    super();
    this.layer = deserializeLayer(args.layer);
    if (this.layer.getClassName() === 'PReLU')
      fail('a PReLU has weights, so it must be a layer of its own, not an activation.');
  }

  override get traceable(): boolean {
    return this.layer.describeForCompiler([]);
  }

  override getConfig(): ConfigDict {
    return {layer: serialize(this.layer)};
  }

  apply(x: Tensor): Tensor {
    return this.layer.apply(x) as Tensor;
  }
}
