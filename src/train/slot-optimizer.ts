import {fail} from '../core/errors.js';
import {randomSource} from '../core/random-source.js';
import {scoped} from '../core/scopes.js';
import type {ConfigDict, Serializable, SerializableConstructor} from '../core/serializable.js';
import {sameShape, showShape} from '../core/shapes.js';
import {registeredVariables, type Tensor, type Variable} from '../core/tensor.js';
import type {NamedTensor, Scalar} from '../core/types.js';
import {add, mul, sub} from '../ops/arithmetic.js';
import {scalar} from '../ops/creation.js';
import {expm1, neg} from '../ops/math.js';
import {type Clipping, clipping} from './clipping.js';
import {type Gradients, Optimizer} from './optimizer.js';
import {type LearningRate, LearningRateSchedule, readRate, savedRate} from './schedules.js';
import {type Slices, summed} from './slices.js';
import {Slots} from './slots.js';

/** Assigns a variable's slots their next values, and gives what to subtract from the variable. */
export type Update = (gradient: Tensor, slots: Variable[], squared: () => Tensor) => Tensor;

/** A scalar that a compiled step reads anew on each run, so that it sees a changed setting. */
export function setting(read: () => number): Scalar {
  return randomSource([], 'float32', () => Float32Array.of(read()));
}

/** Gives a function that moves a slot toward a value, keeping the share `decay` of the old one, and returns the slot. */
export function averaging(decay: () => number): (slot: Variable, value: Tensor) => Tensor {
  const [kept, taken] = [setting(decay), setting(() => 1 - decay())];
  return (slot, value) => {
    slot.assign(add(mul(slot, kept), mul(value, taken)));
    return slot;
  };
}

/** `1 - decay ** (taken + 1)`: how much of an average that began at zero is made of real values after this step. */
export function filledShare(decay: () => number, taken: Scalar): Scalar {
  // Subtracting the power from 1 would lose most digits, since decays are close to 1.
  return neg(
    expm1(
      mul<Scalar>(
        add(taken, 1),
        setting(() => Math.log(decay())),
      ),
    ),
  );
}

function pick(source: object, names: string[]): ConfigDict {
  const entries = names.map((name) => [name, Reflect.get(source, name)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as ConfigDict;
}

/** What any built-in optimizer takes, through `configure`. */
export interface OptimizerOptions extends Clipping {
  /** Each step takes this share of the learning rate off each weight. */
  weightDecay?: number | null;
  /** Variables whose names hold any of these do not decay, as with `['bias', 'gamma', 'beta']`. */
  excludeFromWeightDecay?: string[];
  /** For Adam and AdamW: divides by the largest mean of squares so far. */
  amsgrad?: boolean;
  /** Uses Keras's formulas where those of TensorFlow.js differ. Keras files set it. */
  keras?: boolean;
}

const OPTIONS = [
  'clipValue',
  'clipNorm',
  'globalClipNorm',
  'weightDecay',
  'excludeFromWeightDecay',
  'amsgrad',
  'keras',
];

/** What the built-in optimizers share. A step changes nothing but variables, so it can be compiled. */
export abstract class SlotOptimizer extends Optimizer implements OptimizerOptions {
  /** The fields that the constructor takes after the learning rate. */
  static get parameters(): string[] {
    return [];
  }

  /** With a schedule, it is the rate of the next step, and cannot be set. */
  declare learningRate: number;
  declare readonly schedule?: LearningRateSchedule;
  declare clipValue?: number | null;
  declare clipNorm?: number | null;
  declare globalClipNorm?: number | null;
  declare weightDecay?: number | null;
  declare excludeFromWeightDecay?: string[];
  declare keras?: boolean;
  /** A layers model sets it for the length of a step. */
  declare slicesOf?: (name: string) => Slices | undefined;
  private readonly slots = new Slots();
  private counter: Variable | undefined;

  constructor(rate: LearningRate) {
    super();
    if (rate instanceof LearningRateSchedule) {
      this.schedule = rate;
      Object.defineProperty(this, 'learningRate', {
        get: () => scoped(() => rate.at(scalar(this.iterations)).dataSync()[0]),
        set: () => fail(`${this.getClassName()}: the learning rate follows a schedule, and cannot be set.`),
      });
    } else if (typeof rate === 'number' && !Number.isNaN(rate)) this.learningRate = rate;
    else fail(`${this.getClassName()}: the learning rate must be a number or a schedule, but is ${rate}.`);
    this.steps();
  }

  static override fromConfig<T extends Serializable>(cls: SerializableConstructor<T>, config: ConfigDict): T {
    const {parameters} = cls as unknown as typeof SlotOptimizer;
    const optimizer = new cls(readRate(config.learningRate), ...parameters.map((name) => config[name]));
    return Object.assign(optimizer, pick(config, OPTIONS));
  }

  getConfig(): ConfigDict {
    const {parameters} = this.constructor as typeof SlotOptimizer;
    return {
      learningRate: savedRate(this.schedule ?? this.learningRate),
      ...pick(this, [...parameters, ...OPTIONS]),
    };
  }

  /** Sets clipping, weight decay and the like, and returns the optimizer. */
  configure(options: OptimizerOptions): this {
    for (const [name, value] of Object.entries(options)) {
      if (!OPTIONS.includes(name) || (name === 'amsgrad' && value && !/^AdamW?$/.test(this.getClassName())))
        fail(`${this.getClassName()}: there is no option '${name}'.`);
      if (/lip|^weightDecay/.test(name) && value != null && !(typeof value === 'number' && value >= 0))
        fail(`${this.getClassName()}: '${name}' must be a number from 0, but is ${value}.`);
      if (name === 'excludeFromWeightDecay' && value != null && !Array.isArray(value))
        fail(`${this.getClassName()}: '${name}' must be a list of names, but is ${value}.`);
    }
    return Object.assign(this, options);
  }

  /** What chooses the formula of a step, beside the fields that are booleans. Its numbers are read on each run. */
  get switches(): unknown[] {
    const numbers = [this.clipValue, this.clipNorm, this.globalClipNorm, this.weightDecay];
    return [...numbers.map(Boolean), `${this.excludeFromWeightDecay}`];
  }

  /** The kinds of state kept for each variable, as saved models name them. */
  abstract slotKinds(): string[];

  /** Works out what one step shares among the variables. `taken` counts the steps before this one. */
  protected abstract startStep(rate: Scalar, taken: Scalar): Update;

  protected initialSlotValue(): number {
    return 0;
  }

  /** The int32 count of steps. It starts again if `disposeVariables` has taken it. */
  private steps(): Variable {
    if (!this.counter || this.counter.isDisposed)
      this.counter = scoped(() => scalar(0, 'int32').variable(false));
    return this.counter;
  }

  override get isTraceable(): boolean {
    const own = SlotOptimizer.prototype;
    return (
      this.applyGradients === own.applyGradients &&
      this.minimize === own.minimize &&
      this.computeGradients === own.computeGradients
    );
  }

  override get iterations(): number {
    return this.counter?.isDisposed === false ? this.counter.dataSync()[0] : 0;
  }

  protected override incrementIterations(): void {
    scoped(() => this.steps().assign(add(this.steps(), scalar(1, 'int32'))));
  }

  /** Changes the learning rate from the next step on, as assigning to `learningRate` does. */
  setLearningRate(learningRate: number): void {
    this.learningRate = learningRate;
  }

  /** Makes the state for these variables now, which otherwise the first step does. */
  build(variables: Variable[]): void {
    this.steps();
    this.slots.of(variables, this.slotKinds(), this.initialSlotValue());
  }

  applyGradients(variableGradients: Gradients): void {
    const named = Array.isArray(variableGradients)
      ? variableGradients
      : Object.entries(variableGradients).map(([name, tensor]) => ({name, tensor}));
    const variables = named.map(({name, tensor}) => {
      const variable = registeredVariables[name] ?? fail(`applyGradients: there is no variable '${name}'.`);
      if (
        tensor &&
        (variable.dtype !== 'float32' || tensor.isDisposed || !sameShape(tensor.shape, variable.shape))
      ) {
        const gradient = tensor.isDisposed ? 'disposed' : showShape(tensor.shape);
        fail(
          `applyGradients: the variable '${name}' must be float32 and have its gradient's shape, but is ${variable.dtype} ${showShape(variable.shape)} and the gradient is ${gradient}.`,
        );
      }
      return variable;
    });
    const slots = this.slots.of(variables, this.slotKinds(), this.initialSlotValue());
    scoped(() => {
      const taken = this.steps().cast<Scalar>('float32');
      const rate = this.schedule?.at(taken) ?? setting(() => this.learningRate);
      const update = this.startStep(rate, taken);
      const slices = named.map(({name}) => this.slicesOf?.(name));
      const clip = clipping(
        this,
        named.flatMap(({tensor}, at) => slices[at]?.rows ?? tensor ?? []),
        setting,
      );
      // Scaling by the global norm sums the rows.
      if (this.globalClipNorm) for (const some of slices) if (some) some.isSquaredApart = false;
      const decay =
        this.weightDecay &&
        mul(
          rate,
          setting(() => this.weightDecay ?? 0),
        );
      named.forEach(({name, tensor}, index) => {
        if (!tensor) return;
        const variable = variables[index];
        const decays = decay && !this.excludeFromWeightDecay?.some((part) => name.includes(part));
        scoped(() => {
          const start = decays ? sub(variable, mul(variable, decay)) : variable;
          const [gradient, squared] = summed(tensor, clip, slices[index]);
          variable.assign(sub(start, update(gradient, slots[index], squared)));
        });
      });
    });
    this.incrementIterations();
  }

  override async saveIterations(): Promise<NamedTensor> {
    return {name: 'iter', tensor: this.steps().clone()};
  }

  override async getWeights(): Promise<NamedTensor[]> {
    return [await this.saveIterations(), ...this.slots.save(this.slotKinds())];
  }

  override async setWeights(weightValues: NamedTensor[]): Promise<void> {
    const kinds = this.slotKinds();
    const [steps, ...saved] = weightValues;
    if (steps?.tensor.size !== 1 || (saved.length > 0 && saved.length % kinds.length !== 0)) {
      fail(
        `setWeights: ${this.getClassName()} takes the step count and then ${kinds.length} tensors for each variable, but got ${weightValues.length} in all.`,
      );
    }
    for (const {tensor} of weightValues) tensor.throwIfDisposed();
    this.slots.load(saved, kinds);
    scoped(() => this.steps().assign(steps.tensor.reshape([]).cast('int32')));
  }

  override dispose(): void {
    this.slots.dispose();
    this.counter?.dispose();
  }
}
