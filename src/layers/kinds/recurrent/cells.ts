import {scoped} from '../../../core/scopes.js';
import type {Tensor} from '../../../core/tensor.js';
import {add, mul, sub} from '../../../ops/arithmetic.js';
import {ones} from '../../../ops/filling.js';
import {concat} from '../../../ops/joining.js';
import {split, unstack} from '../../../ops/slicing.js';
import {activation} from '../../activations/activation.js';
import {HardSigmoidActivation} from '../../activations/functions.js';
import {type ArgsFor, factory, withOptions} from '../../engine/built-in.js';
import {flag, maybe, positive} from '../../engine/options.js';
import type {Kwargs, Shape} from '../../engine/types.js';
import type {Initializer} from '../../weights/initializers.js';
import {project} from '../dense.js';
import {KernelCell, type Stepper} from './cell.js';

export class SimpleRNNCell extends withOptions(KernelCell, () => ({units: positive})) {
  static override className = 'SimpleRNNCell';

  get stateSize(): number {
    return this.units;
  }

  protected override buildFor(shape: Shape): void {
    const {units} = this;
    this.addKernels([shape.at(-1) ?? null, units], [units, units]);
    if (this.useBias) this.bias = this.addConfiguredWeight('bias', [units]);
  }

  begin(kwargs: Kwargs): Stepper {
    const [dropInput, dropState] = this.dropouts(kwargs);
    return {
      project: (x) => project(dropInput(x), this.kernel.read(), this.bias?.read()),
      step: (x, [state]) => {
        const output = this.activation.apply(add(project(dropState(state), this.recurrentKernel.read()), x));
        return [output, output];
      },
    };
  }
}

abstract class GatedCell extends withOptions(KernelCell, () => ({
  recurrentActivation: activation(HardSigmoidActivation),
  // Both of Keras's implementations give the same values.
  implementation: maybe(positive),
})) {}

export class GRUCell extends withOptions(GatedCell, () => ({units: positive, resetAfter: flag(false)})) {
  static override className = 'GRUCell';

  get stateSize(): number {
    return this.units;
  }

  protected override buildFor(shape: Shape): void {
    const width = 3 * this.units;
    this.addKernels([shape.at(-1) ?? null, width], [this.units, width]);
    if (this.useBias) this.bias = this.addConfiguredWeight('bias', this.resetAfter ? [2, width] : [width]);
  }

  begin(kwargs: Kwargs): Stepper {
    const {units, resetAfter} = this;
    const [dropInput, dropState] = this.dropouts(kwargs);
    const biases = this.bias?.read() as Tensor | undefined;
    const [inputBias, stateBias] = resetAfter && biases ? unstack(biases) : [biases];
    const recurrent: Tensor = this.recurrentKernel.read();
    const [gateKernel, candidateKernel] = resetAfter ? [recurrent] : split(recurrent, [2 * units, units], 1);
    const gate = (a: Tensor, b: Tensor): Tensor => this.recurrentActivation.apply(add(a, b));
    return {
      project: (x) => project(dropInput(x), this.kernel.read(), inputBias),
      step: (x, [state]) => {
        const dropped = dropState(state);
        const fromInput = split(x, 3, 1);
        const fromState = split(project(dropped, gateKernel, stateBias), resetAfter ? 3 : 2, 1);
        const [update, reset] = [gate(fromInput[0], fromState[0]), gate(fromInput[1], fromState[1])];
        const recalled = resetAfter
          ? mul(reset, fromState[2])
          : project(mul(reset, dropped), candidateKernel);
        const candidate = this.activation.apply(add(recalled, fromInput[2]));
        const output = add(mul(update, state), mul(sub(1, update), candidate));
        return [output, output];
      },
    };
  }
}

/** The gates of an LSTM, whether its kernels multiply or convolve. */
export abstract class MemoryCell extends withOptions(GatedCell, () => ({
  unitForgetBias: maybe(flag(false)),
})) {
  protected addBias(units: number): void {
    if (!this.useBias) return;
    const given = this.biasInitializer;
    const apply = (): Tensor =>
      scoped(() => concat([given.apply([units]), ones([units]), given.apply([2 * units])]));
    const initializer = this.unitForgetBias ? ({apply} as unknown as Initializer) : given;
    this.bias = this.addWeight(
      'bias',
      [4 * units],
      'float32',
      initializer,
      this.biasRegularizer,
      true,
      this.biasConstraint,
    );
  }

  protected remember(gates: Tensor, memory: Tensor, axis: number): Tensor[] {
    const [input, forget, candidate, output] = split(gates, 4, axis);
    const gate = (x: Tensor): Tensor => this.recurrentActivation.apply(x);
    const kept = add(mul(gate(forget), memory), mul(gate(input), this.activation.apply(candidate)));
    const shown = mul(gate(output), this.activation.apply(kept));
    return [shown, shown, kept];
  }
}

export class LSTMCell extends withOptions(MemoryCell, () => ({units: positive})) {
  static override className = 'LSTMCell';

  get stateSize(): number[] {
    return [this.units, this.units];
  }

  protected override buildFor(shape: Shape): void {
    const {units} = this;
    this.addKernels([shape.at(-1) ?? null, 4 * units], [units, 4 * units]);
    this.addBias(units);
  }

  begin(kwargs: Kwargs): Stepper {
    const [dropInput, dropState] = this.dropouts(kwargs);
    return {
      project: (x) => project(dropInput(x), this.kernel.read(), this.bias?.read()),
      step: (x, [state, memory]) =>
        this.remember(add(project(dropState(state), this.recurrentKernel.read()), x), memory, 1),
    };
  }
}

export type SimpleRNNCellLayerArgs = ArgsFor<typeof SimpleRNNCell>;
export type GRUCellLayerArgs = ArgsFor<typeof GRUCell>;
export type LSTMCellLayerArgs = ArgsFor<typeof LSTMCell>;

/** One step of `simpleRNN`. */
export const simpleRNNCell = factory(SimpleRNNCell);
/** One step of `gru`. */
export const gruCell = factory(GRUCell);
/** One step of `lstm`. */
export const lstmCell = factory(LSTMCell);
