import {fail} from '../../../core/errors.js';
import {parseAxes, sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {mul} from '../../../ops/arithmetic.js';
import {tensor} from '../../../ops/creation.js';
import {groupedProduct} from '../../../ops/decompositions/attention.js';
import {transpose} from '../../../ops/movement.js';
import {attention} from '../../../ops/transformer.js';
import {factory, withOptions} from '../../engine/built-in.js';
import {flag, list, maybe, positive, whole} from '../../engine/options.js';
import {axesFrom, type Kwargs, listOf, type Mask, type Shape, shapesOf} from '../../engine/types.js';
import type {LayerVariable} from '../../engine/variable.js';
import {GlorotUniform, Zeros} from '../../weights/initializers.js';
import {regularizer} from '../../weights/regularizers.js';
import {weightOptions} from '../../weights/weight-options.js';
import {maskScores} from '../activations.js';
import {project} from '../dense.js';
import {allOf, along, Attending, causalMask} from './scores.js';

interface Projection {
  kernel: LayerVariable;
  bias?: LayerVariable;
}

/** The sizes of an attention layer. Each head of keys and values serves a group of the heads of queries. */
interface Heads {
  queries: number;
  keys: number;
  keyDim: number;
  valueDim: number;
  /** The features of the output, by default those of the query. */
  output?: number[] | null;
  /** The axes that attend, by default all between the batch and the features. */
  axes?: number[] | null;
}

abstract class HeadedAttention extends withOptions(Attending, () => ({
  useBias: flag(true),
  ...weightOptions('kernel', GlorotUniform),
  ...weightOptions('bias', Zeros),
  activityRegularizer: regularizer,
})) {
  private projections: Projection[] = [];

  protected abstract get heads(): Heads;

  override build(inputShape: Shape | Shape[]): void {
    const [query, value = fail('it needs the inputs [query, value] or [query, value, key].'), key = value] =
      shapesOf(inputShape);
    const {queries, keys, keyDim, valueDim, output} = this.heads;
    const add = (name: string, from: Shape, to: Shape): Projection => ({
      kernel: this.addConfiguredWeight(`${name}/kernel`, [...from, ...to], 'kernel'),
      bias: this.useBias ? this.addConfiguredWeight(`${name}/bias`, to, 'bias') : undefined,
    });
    this.projections = [
      add('query', query.slice(-1), [queries, keyDim]),
      add('key', key.slice(-1), [keys, keyDim]),
      add('value', value.slice(-1), [keys, valueDim]),
      add('attention_output', [queries, valueDim], output ?? query.slice(-1)),
    ];
    this.built = true;
  }

  /** The axes that count as batch, and those that attend. */
  private axesOf(rank: number): [number[], number[]] {
    const attending = parseAxes(this.heads.axes ?? axesFrom(1, rank - 1), rank);
    return [axesFrom(0, rank - 1).filter((axis) => !attending.includes(axis)), attending];
  }

  private scoresShape<Length>(query: Length[], value: Length[]): (Length | number)[] {
    const [batch, attending] = this.axesOf(query.length);
    const lengths = (shape: Length[], axes: number[]): Length[] => axes.map((axis) => shape[axis]);
    return [
      ...lengths(query, batch),
      this.heads.queries,
      ...lengths(query, attending),
      ...lengths(value, attending),
    ];
  }

  override computeOutputShape(inputShape: Shape | Shape[]): Shape | Shape[] {
    const [query, value] = shapesOf(inputShape);
    const output = [...query.slice(0, -1), ...(this.heads.output ?? query.slice(-1))];
    return this.givesScores ? [output, this.scoresShape(query, value)] : output;
  }

  private projected(x: Tensor, index: number): Tensor {
    const {kernel, bias} = this.projections[index];
    return project(x, kernel.read().reshape([x.shape[x.rank - 1], -1]), bias?.read().flatten());
  }

  protected override forwardAll([query, value, key = value]: Tensor[], kwargs: Kwargs): Tensor | Tensor[] {
    const {queries, keys, keyDim, valueDim, output} = this.heads;
    const [batchAxes, attending] = this.axesOf(query.rank);
    const order = [...batchAxes, query.rank - 1, ...attending, query.rank];
    const batch = sizeOf(batchAxes.map((axis) => query.shape[axis]));
    const split = (x: Tensor, count: number): Tensor =>
      transpose(x.reshape([...x.shape.slice(0, -1), count, -1]), order);
    const asHeads = (x: Tensor, count: number): Tensor => x.reshape([batch, count, -1, x.shape[x.rank - 1]]);
    const splitQuery = split(this.projected(query, 0), queries);
    const q = asHeads(splitQuery, queries);
    const [k, v] = [key, value].map((x, index) => asHeads(split(this.projected(x, 1 + index), keys), keys));
    const mask = this.maskFor(q, k, kwargs);
    // A query that may see nothing attends to every step alike, but to none where Keras 3 leaves its fused path.
    const isZeroed = mask && this.keras === 3 && (this.dropout > 0 || kwargs.returnAttentionScores);
    let weights: Tensor | undefined;
    // Training keeps the scores for the gradient, which would otherwise compute them again.
    if (isZeroed || kwargs.returnAttentionScores || kwargs.training) {
      const shares = this.probabilities(groupedProduct(mul(q, keyDim ** -0.5), k, true), mask);
      weights = isZeroed ? mul(shares, mask.cast('float32')) : shares;
    }
    const mixed = weights
      ? groupedProduct(this.dropped(weights, kwargs.training), v)
      : attention(q, k, v, {bias: mask ? maskScores(0, mask) : undefined});
    const joined = transpose(
      mixed.reshape([...splitQuery.shape.slice(0, -1), valueDim]),
      order.map((_, axis) => order.indexOf(axis)),
    );
    const outer = query.shape.slice(0, -1);
    const result = this.projected(joined.reshape([...outer, -1]), 3).reshape([...outer, ...(output ?? [-1])]);
    return weights && kwargs.returnAttentionScores
      ? [result, weights.reshape(this.scoresShape(query.shape, value.shape))]
      : result;
  }

  private maskFor({shape: [, , rows]}: Tensor, {shape: [, , columns]}: Tensor, kwargs: Kwargs): Mask {
    const masks = listOf<Mask>(kwargs.masks ?? kwargs.mask);
    const {queryMask = masks[0], valueMask = masks[1], keyMask = masks[2]} = kwargs;
    const {attentionMask} = kwargs;
    const given: Mask = attentionMask?.values ? tensor(attentionMask.values) : attentionMask;
    const forAllHeads = [
      along(1, queryMask),
      along(2, valueMask),
      along(2, keyMask),
      kwargs.useCausalMask ? causalMask(rows as number, columns as number) : null,
    ];
    return allOf(
      [...forAllHeads, given].map((mask) =>
        mask?.rank === 3 ? mask.reshape([mask.shape[0], 1, ...mask.shape.slice(1)]) : mask,
      ),
    );
  }
}

export class MultiHeadAttention extends withOptions(HeadedAttention, () => ({
  numHeads: positive,
  keyDim: positive,
  valueDim: maybe(positive),
  /** Keras calls it `output_shape`, which a layer's own field of that name rules out. */
  outputFeatures: maybe(list(positive)),
  attentionAxes: maybe(list(whole)),
})) {
  static override className = 'MultiHeadAttention';
  /** In Keras 3 its inputs lose their masks, also for the layers that read them later. */
  readonly takesMasksAway = this.keras === 3;

  protected get heads(): Heads {
    const {numHeads, keyDim, valueDim} = this;
    return {
      queries: numHeads,
      keys: numHeads,
      keyDim,
      valueDim: valueDim ?? keyDim,
      output: this.outputFeatures,
      axes: this.attentionAxes,
    };
  }
}

export class GroupedQueryAttention extends withOptions(HeadedAttention, () => ({
  headDim: positive,
  numQueryHeads: positive,
  numKeyValueHeads: positive,
})) {
  static override className = 'GroupedQueryAttention';

  protected get heads(): Heads {
    return {
      queries: this.numQueryHeads,
      keys: this.numKeyValueHeads,
      keyDim: this.headDim,
      valueDim: this.headDim,
    };
  }
}

/** Attention with several heads. Its inputs are `[query, value]` or `[query, value, key]`. */
export const multiHeadAttention = factory(MultiHeadAttention);
/** Attention in which each head of keys and values serves several heads of queries. */
export const groupQueryAttention = factory(GroupedQueryAttention);
