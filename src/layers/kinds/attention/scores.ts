import {type Tensor, tensorOf} from '../../../core/tensor.js';
import {mul} from '../../../ops/arithmetic.js';
import {logicalAnd} from '../../../ops/logic.js';
import {softmax} from '../../../ops/softmax.js';
import {BuiltIn, withOptions} from '../../engine/built-in.js';
import type {AnyTensors} from '../../engine/layer.js';
import {Noise} from '../../engine/noise.js';
import {fraction, or, seed} from '../../engine/options.js';
import {type Kwargs, listOf, type Mask} from '../../engine/types.js';
import {maskScores} from '../activations.js';

/** Lets each of `queries` steps see those of `keys` steps that are not later. */
export function causalMask(queries: number, keys: number): Tensor {
  const values = new Uint8Array(queries * keys).map((_, index) => Number(index % keys <= index / keys));
  return tensorOf(values, [1, queries, keys], 'bool');
}

/** A mask of steps, shaped to apply to the rows (axis 1) or the columns (axis 2) of scores. */
export function along(axis: 1 | 2, mask: Mask): Mask {
  return mask?.reshape(axis === 1 ? [mask.shape[0], -1, 1] : [mask.shape[0], 1, -1]);
}

export function allOf(masks: Mask[]): Mask {
  const given = masks.flatMap((mask) => mask?.cast('bool') ?? []);
  return given.length > 0 ? given.reduce((a, b) => logicalAnd(a, b)) : undefined;
}

/** A layer whose inputs are a query, a value and, unless that serves as one, a key. */
export class Attending extends withOptions(BuiltIn, () => ({dropout: or(fraction, 0), seed})) {
  override supportsMasking = true;
  private readonly noise = new Noise(this.seed);
  /** Whether the call that is being added to a graph also gives the scores. */
  protected givesScores = false;

  override apply(inputs: AnyTensors, kwargs: Kwargs = {}): AnyTensors {
    this.givesScores = Boolean(kwargs?.returnAttentionScores);
    return super.apply(inputs, kwargs);
  }

  override computeMask(_inputs: Tensor | Tensor[], mask?: Mask | Mask[]): Mask {
    return listOf(mask)[0];
  }

  protected probabilities(scores: Tensor, mask: Mask): Tensor {
    return softmax(mask ? maskScores(scores, mask) : scores);
  }

  protected dropped(weights: Tensor, training?: boolean): Tensor {
    return training && this.dropout > 0
      ? mul(weights, this.noise.mask(weights.shape, this.dropout))
      : weights;
  }
}
