import {fail} from '../core/errors.js';
import {randomSource} from '../core/random-source.js';
import {scoped} from '../core/scopes.js';
import {sameShape, showShape} from '../core/shapes.js';
import {registeredVariables, type Tensor, type Variable} from '../core/tensor.js';
import type {NamedTensor, Scalar} from '../core/types.js';
import {add, mul, sub} from '../ops/arithmetic.js';
import {scalar} from '../ops/creation.js';
import {expm1, neg} from '../ops/math.js';
import {type Gradients, Optimizer} from './optimizer.js';
import {Slots} from './slots.js';

/** Assigns a variable's slots their next values, and gives what to subtract from the variable. */
export type Update = (gradient: Tensor, slots: Variable[]) => Tensor;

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

/** What the built-in optimizers share. A step changes nothing but variables, so it can be compiled. */
export abstract class SlotOptimizer extends Optimizer {
  private readonly slots = new Slots();
  private counter: Variable | undefined;

  constructor(public learningRate: number) {
    super();
    if (typeof learningRate !== 'number' || Number.isNaN(learningRate)) {
      fail(`${this.getClassName()}: the learning rate must be a number, but is ${learningRate}.`);
    }
    this.steps();
  }

  /** The kinds of state kept for each variable, as saved models name them. */
  protected abstract slotKinds(): string[];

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
      const update = this.startStep(
        setting(() => this.learningRate),
        this.steps().cast<Scalar>('float32'),
      );
      named.forEach(({tensor}, index) => {
        if (tensor)
          scoped(() => variables[index].assign(sub(variables[index], update(tensor, slots[index]))));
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
