import {variableGrads} from '../core/differentiation.js';
import {dispose} from '../core/scopes.js';
import {Serializable} from '../core/serializable.js';
import {fail} from '../core/errors.js';
import type {Tensor, Variable} from '../core/tensor.js';
import type {NamedTensor, NamedTensorMap, Scalar} from '../core/types.js';
import {scalar} from '../ops/creation.js';

/** Gradients by the names of their variables. A variable whose gradient is null stays as it is. */
export type Gradients = Record<string, Tensor | null> | {name: string; tensor: Tensor | null}[];

/** Changes variables so as to lower a cost. A subclass supplies `applyGradients` and `getConfig`. */
export abstract class Optimizer extends Serializable {
  protected iterations_ = 0;

  /** True if all that a step changes is in variables, so that it can be compiled. A subclass may opt in. */
  get isTraceable(): boolean {
    return false;
  }

  /** The number of steps taken. */
  get iterations(): number {
    return this.iterations_;
  }

  protected incrementIterations(): void {
    this.iterations_++;
  }

  /** Takes one step down the gradient of `f`, for the listed variables or all trainable ones. */
  minimize(f: () => Scalar, returnCost = false, varList?: Variable[]): Scalar | null {
    const {value, grads} = this.computeGradients(f, varList);
    let cost: Scalar | null = null;
    // No scope is opened, since a subclass may make tensors in `applyGradients` that are to last.
    try {
      this.applyGradients(varList?.map(({name}) => ({name, tensor: grads[name]})) ?? grads);
      return (cost = returnCost ? value : null);
    } finally {
      dispose(cost ? grads : [grads, value]);
    }
  }

  /** The value of `f`, and its gradient for the listed variables or all trainable ones. */
  computeGradients(f: () => Scalar, varList?: Variable[]): {value: Scalar; grads: NamedTensorMap} {
    return variableGrads(f, varList);
  }

  /** Takes one step with gradients that were computed elsewhere. */
  abstract applyGradients(variableGradients: Gradients): void;

  /** Frees the optimizer's state. */
  dispose(): void {
    // The base class holds no tensors.
  }

  /** The number of steps taken, as the first of the weights. */
  async saveIterations(): Promise<NamedTensor> {
    return {name: 'iter', tensor: scalar(this.iterations, 'int32')};
  }

  /** The optimizer's state, from which `setWeights` goes on. */
  async getWeights(): Promise<NamedTensor[]> {
    return fail(`the optimizer ${this.getClassName()} has no getWeights().`);
  }

  /** Takes on the state that `getWeights` gave. */
  async setWeights(_weightValues: NamedTensor[]): Promise<void> {
    fail(`the optimizer ${this.getClassName()} has no setWeights().`);
  }

  /** Takes the number of steps from the first of the weights, and returns the others. */
  protected async extractIterations(weightValues: NamedTensor[]): Promise<NamedTensor[]> {
    [this.iterations_] = await weightValues[0].tensor.data();
    return weightValues.slice(1);
  }
}
