import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {scoped} from '../../core/scopes.js';
import {Serializable} from '../../core/serializable.js';
import {checkShape, sameShape, sizeOf} from '../../core/shapes.js';
import {copyIfForeign, isAnyTensor, type Tensor} from '../../core/tensor.js';
import type {Scalar} from '../../core/types.js';
import {zeros} from '../../ops/filling.js';
import type {Constraint} from '../weights/constraints.js';
import type {Initializer} from '../weights/initializers.js';
import type {Regularizer} from '../weights/regularizers.js';
import {reserve} from './allowance.js';
import {blaming} from './blame.js';
import {kerasVersionOf, sublayersOf} from './sublayers.js';
import {listOf, type RegularizerFn, type Shape, show} from './types.js';
import {LayerVariable} from './variable.js';

/** The half of a layer that holds weights: its own and those of the layers inside it. */
export abstract class WeightHolder extends Serializable {
  abstract readonly id: number;
  abstract name: string;
  /** The version of Keras that wrote the layer, as which it behaves where TensorFlow.js differs. */
  declare keras?: 2 | 3;
  protected trainable_ = true;
  /** True where this layer or one around it is not trainable. */
  protected isFrozen = false;
  protected _trainableWeights: LayerVariable[] = [];
  protected _nonTrainableWeights: LayerVariable[] = [];
  protected _losses: RegularizerFn[] = [];
  /** The regularizers and constraints that the weights were made with. */
  protected readonly weightRules: (Regularizer | Constraint)[] = [];
  private readonly addedWeights = new Map<string, LayerVariable>();
  private skipsInitializers = false;

  /** The layers of which this one is made. */
  get innerLayers(): WeightHolder[] {
    return [];
  }

  /** False where `call` is Tenon's own. */
  get isUserDefined(): boolean {
    return true;
  }

  /** The weights that this layer made itself, in the order in which it did. */
  get ownWeights(): LayerVariable[] {
    // A custom layer may show the weights of its parts by overriding the getters.
    const shown = this.innerLayers.length === 0 && overridesGetters(this) ? this.weights : [];
    return [
      ...new Set([
        ...this.addedWeights.values(),
        ...this._trainableWeights,
        ...this._nonTrainableWeights,
        ...shown,
      ]),
    ];
  }

  /** The weights that are not those of a sublayer, as Keras lists them: first those that were made trainable. */
  get ownWeightsAsInKeras(): LayerVariable[] {
    const others = new Set(
      this.isUserDefined ? sublayersOf<WeightHolder>(this).flatMap(({weights}) => weights) : [],
    );
    return [...new Set([...this._trainableWeights, ...this.ownWeights])].filter(
      (weight) => !others.has(weight),
    );
  }

  get trainable(): boolean {
    return this.trainable_;
  }

  set trainable(trainable: boolean) {
    // In TensorFlow.js each layer inside keeps its own flag. Keras sets them too, in version 3 only on a change.
    const version = kerasVersionOf(this);
    const setsAll = version === 2 || (version === 3 && trainable !== this.trainable_);
    this.trainable_ = trainable;
    if (setsAll) for (const layer of sublayersOf<WeightHolder>(this)) layer.trainable = trainable;
    this.spreadFrozen(false);
  }

  /** Runs a function while some frozen layers, this one or inside it, are trainable. */
  whileThawed<T>(layers: WeightHolder[], action: () => T): T {
    const frozen = layers.filter(({trainable_}) => !trainable_);
    const set = (trainable: boolean): void => {
      for (const layer of frozen) layer.trainable_ = trainable;
      this.spreadFrozen(false);
    };
    set(true);
    try {
      return action();
    } finally {
      set(false);
    }
  }

  protected spreadFrozen(fromOutside: boolean): void {
    this.isFrozen = fromOutside || !this.trainable_;
    for (const weight of this._trainableWeights) weight.trainable = !this.isFrozen;
    for (const layer of sublayersOf<WeightHolder>(this)) layer.spreadFrozen(this.isFrozen);
  }

  get trainableWeights(): LayerVariable[] {
    if (!this.trainable_) return [];
    // In Keras 3 a layer that is unfrozen inside a frozen one trains.
    const inner = sublayersOf<WeightHolder>(this).flatMap((layer) =>
      !layer.trainable_ && kerasVersionOf(layer) === 3
        ? layer.weights.filter(({trainable}) => trainable)
        : layer.trainableWeights,
    );
    return [...new Set([...this._trainableWeights.filter(({trainable}) => trainable), ...inner])];
  }

  set trainableWeights(weights: LayerVariable[]) {
    this._trainableWeights = weights;
  }

  get nonTrainableWeights(): LayerVariable[] {
    const {trainable_} = this;
    const innerLayers = sublayersOf<WeightHolder>(this);
    const learning = new Set(kerasVersionOf(this) === 3 ? this.trainableWeights : []);
    return [
      ...new Set([
        ...this._trainableWeights.filter(({trainable}) => !trainable || !trainable_),
        ...this._nonTrainableWeights,
        ...innerLayers.flatMap((layer) => (trainable_ ? [] : layer.trainableWeights)),
        ...innerLayers.flatMap((layer) => layer.nonTrainableWeights),
      ]),
    ].filter((weight) => !learning.has(weight));
  }

  set nonTrainableWeights(weights: LayerVariable[]) {
    this._nonTrainableWeights = weights;
  }

  /** The trainable weights, and then the others. */
  get weights(): LayerVariable[] {
    return [...new Set([...this.trainableWeights, ...this.nonTrainableWeights])];
  }

  /** The variables themselves, in the order of `weights`. */
  getWeights(trainableOnly = false): Tensor[] {
    return (trainableOnly ? this.trainableWeights : this.weights).map((weight) => weight.read());
  }

  /** Sets every weight, in the order of `getWeights`. If one does not fit, none is set. */
  setWeights(values: Tensor[]): void {
    writeWeights(this.name, this.weights, values);
  }

  /** The number of values in all weights. */
  countParams(): number {
    return countValues(this.weights);
  }

  /** Makes a weight. Call it from `build`. */
  protected addWeight(
    name: string,
    shape: Shape,
    dtype?: DataType | null,
    initializer?: Initializer | null,
    regularizer?: Regularizer | null,
    trainable?: boolean | null,
    constraint?: Constraint | null,
  ): LayerVariable {
    if (this.addedWeights.has(name)) fail(`it has a weight named '${name}' already.`);
    if (shape.some((length) => length == null)) {
      fail(`the weight '${name}' would have shape ${show(shape)}: give the input a known length there.`);
    }
    reserve(`the weight '${name}'`, shape);
    checkShape(shape as number[]);
    const type = dtype ?? 'float32';
    const learns = trainable ?? true;
    const isZero = this.skipsInitializers || !initializer;
    const initial = scoped(() =>
      (isZero ? zeros(shape as number[], type) : initializer.apply(shape, type)).clone(),
    );
    const weight = new LayerVariable(initial, type, name, learns && !this.isFrozen, constraint);
    initial.dispose();
    this.addedWeights.set(name, weight);
    (learns ? this._trainableWeights : this._nonTrainableWeights).push(weight);
    this.weightRules.push(...[regularizer, constraint].filter((rule) => rule != null));
    if (regularizer) this._losses.push(() => regularizer.apply(weight.read()));
    return weight;
  }

  /** With `true`, weights start as zeros, which saves time where a file will replace them. */
  setFastWeightInitDuringBuild(value: boolean): void {
    this.skipsInitializers = value;
    for (const layer of this.innerLayers) layer.setFastWeightInitDuringBuild(value);
  }

  /** Functions whose values training adds to the loss. */
  get losses(): RegularizerFn[] {
    return [
      ...new Set([...this._losses, ...sublayersOf<WeightHolder>(this).flatMap((layer) => layer.losses)]),
    ];
  }

  addLoss(losses: RegularizerFn | RegularizerFn[]): void {
    this._losses.push(...listOf(losses ?? []));
  }

  calculateLosses(): Scalar[] {
    return scoped(() => this.losses.map((loss) => loss()));
  }

  /** Frees the weights that this layer made, and says how many there were. */
  protected disposeWeights(): number {
    const alive = this.ownWeights.filter(({isDisposed}) => !isDisposed);
    for (const weight of alive) weight.dispose();
    return alive.length;
  }
}

function overridesGetters(layer: object): boolean {
  if (layer === WeightHolder.prototype) return false;
  return (
    ['weights', 'trainableWeights', 'nonTrainableWeights'].some((name) => Object.hasOwn(layer, name)) ||
    overridesGetters(Object.getPrototypeOf(layer) as object)
  );
}

export function countValues(weights: LayerVariable[]): number {
  return weights.reduce((sum, {shape}) => sum + sizeOf(shape as number[]), 0);
}

/** Writes each value to its weight, once all are known to fit. */
export function writeWeights(layerName: string, weights: LayerVariable[], values: Tensor[]): void {
  blaming(layerName, () => {
    if (!Array.isArray(values) || !values.every(isAnyTensor)) {
      fail('setWeights needs a list of tensors.');
    }
    if (values.length !== weights.length) fail(`it has ${weights.length} weights, but got ${values.length}.`);
    weights.forEach(({originalName, shape}, index) => {
      values[index].throwIfDisposed();
      if (sameShape(shape, values[index].shape)) return;
      fail(`the weight '${originalName}' has shape ${show(shape)}, but got ${show(values[index].shape)}.`);
    });
    scoped(() => {
      // The copies are taken first, since the values may be these very variables in another order.
      const copies = values.map((value, index) => copyIfForeign(value).cast(weights[index].dtype));
      weights.forEach((weight, index) => weight.write(copies[index]));
    });
  });
}
