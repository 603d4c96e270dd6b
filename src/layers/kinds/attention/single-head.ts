import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {add, mul} from '../../../ops/arithmetic.js';
import {tanh} from '../../../ops/math.js';
import {matMul} from '../../../ops/matmul.js';
import {sum} from '../../../ops/reduction.js';
import {expandDims} from '../../../ops/shaping.js';
import {factory, withOptions} from '../../engine/built-in.js';
import {choice, flag} from '../../engine/options.js';
import {type Kwargs, listOf, type Mask, type Shape, shapesOf} from '../../engine/types.js';
import type {LayerVariable} from '../../engine/variable.js';
import {GlorotUniform, Ones} from '../../weights/initializers.js';
import {allOf, along, Attending, causalMask} from './scores.js';

/** `tanh(query + key)` for each pair of steps. */
function pairs(query: Tensor, key: Tensor, scale?: Tensor): Tensor {
  const sums = add(expandDims(query, -2), expandDims(key, -3));
  return tanh(scale ? mul(sums, scale) : sums);
}

/** Attention without projections, as Luong's. */
export class Attention extends withOptions(Attending, () => ({
  useScale: flag(false),
  scoreMode: choice('dot', 'concat'),
  causal: flag(false),
})) {
  static override className = 'Attention';
  protected scale?: LayerVariable;
  private concatWeight?: LayerVariable;

  protected override buildFor(_shape: Shape): void {
    if (this.useScale) this.scale = this.addWeight('scale', [], 'float32', new Ones());
    if (this.scoreMode === 'concat')
      this.concatWeight = this.addWeight('concat_score_weight', [], 'float32', new Ones());
  }

  override computeOutputShape(inputShape: Shape | Shape[]): Shape | Shape[] {
    const [query, value = fail('it needs the inputs [query, value] or [query, value, key].')] =
      shapesOf(inputShape);
    const output = [...query.slice(0, -1), ...value.slice(-1)];
    return this.givesScores ? [output, [...query.slice(0, -1), ...value.slice(-2, -1)]] : output;
  }

  protected scoresOf(query: Tensor, key: Tensor): Tensor {
    const scale = this.scale?.read();
    if (this.concatWeight) return mul(sum(pairs(query, key, scale), -1), this.concatWeight.read());
    const products = matMul(query, key, false, true);
    return scale ? mul(products, scale) : products;
  }

  protected override forwardAll([query, value, key = value]: Tensor[], kwargs: Kwargs): Tensor | Tensor[] {
    const [queryMask, valueMask] = listOf<Mask>(kwargs.masks ?? kwargs.mask);
    const scores = this.scoresOf(query, key);
    const [rows, columns] = scores.shape.slice(-2);
    const mask = allOf([
      along(2, valueMask),
      kwargs.useCausalMask || this.causal ? causalMask(rows, columns) : null,
    ]);
    const weights = this.dropped(this.probabilities(scores, mask), kwargs.training);
    const mixed = matMul(weights, value);
    const result = queryMask ? mul(mixed, (along(1, queryMask) as Tensor).cast('float32')) : mixed;
    return kwargs.returnAttentionScores ? [result, weights] : result;
  }
}

/** Attention without projections, as Bahdanau's. */
export class AdditiveAttention extends withOptions(Attention, () => ({useScale: flag(true)})) {
  static override className = 'AdditiveAttention';

  protected override buildFor(shape: Shape): void {
    if (this.useScale) this.scale = this.addWeight('scale', shape.slice(-1), 'float32', new GlorotUniform());
  }

  protected override scoresOf(query: Tensor, key: Tensor): Tensor {
    return sum(this.scale ? mul(pairs(query, key), this.scale.read()) : pairs(query, key), -1);
  }
}

/** Attention without projections, by dot products. */
export const attention = factory(Attention);
/** Attention without projections, by sums. */
export const additiveAttention = factory(AdditiveAttention);
