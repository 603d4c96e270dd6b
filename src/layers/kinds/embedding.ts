import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import {gather} from '../../ops/gathering.js';
import {notEqual} from '../../ops/logic.js';
import {type ArgsFor, BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {extensions} from '../engine/extensions.js';
import {flag, maybe, oneOrMore, positive} from '../engine/options.js';
import {fits, listOf, type Mask, type Shape, show} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import {RandomUniform} from '../weights/initializers.js';
import {regularizer} from '../weights/regularizers.js';
import {weightOptions} from '../weights/weight-options.js';

const EmbeddingOptions = withOptions(BuiltIn, () => ({
  inputDim: positive,
  outputDim: positive,
  ...weightOptions('embeddings', RandomUniform),
  activityRegularizer: regularizer,
  maskZero: maybe(flag(false)),
  inputLength: maybe(oneOrMore(maybe(positive))),
}));

export class Embedding extends EmbeddingOptions {
  static override className = 'Embedding';
  protected override needsFloats = false;
  embeddings!: LayerVariable;

  constructor(args: ArgsFor<typeof EmbeddingOptions>) {
    super(args);
    this.supportsMasking = Boolean(this.maskZero);
    this.batchInputShape ??= [args.batchSize ?? null, ...this.lengths()];
  }

  private lengths(): Shape {
    return listOf(this.inputLength).map((length) => length ?? null);
  }

  protected override buildFor(): void {
    this.embeddings = this.addConfiguredWeight('embeddings', [this.inputDim, this.outputDim]);
  }

  protected override outputShapeFor([batch, ...shape]: Shape): Shape {
    if (this.inputLength == null) return [batch, ...shape, this.outputDim];
    const lengths = this.lengths();
    if (!fits(shape, lengths))
      fail(`'inputLength' is ${show(lengths)}, but an example has shape ${show(shape)}.`);
    return [batch, ...lengths.map((length, axis) => length ?? shape[axis]), this.outputDim];
  }

  override computeMask(inputs: Tensor | Tensor[]): Mask {
    return this.maskZero ? notEqual(listOf(inputs)[0], 0) : null;
  }

  protected override forward(x: Tensor): Tensor {
    const indices = x.cast('int32');
    const rows = gather(this.embeddings.read() as Tensor, indices);
    return (this.keras && extensions.onLookup?.(this.embeddings, indices, rows, this.keras)) ?? rows;
  }
}

/** Looks up a trained vector for each whole number. */
export const embedding = factory(Embedding);
