import type {Tensor} from '../../../core/tensor.js';
import {mul} from '../../../ops/arithmetic.js';
import {ones} from '../../../ops/filling.js';
import {activation} from '../../activations/activation.js';
import {TanhActivation} from '../../activations/functions.js';
import {BuiltIn, withOptions} from '../../engine/built-in.js';
import {callingOwnCode} from '../../engine/facts.js';
import {Layer} from '../../engine/layer.js';
import {Noise} from '../../engine/noise.js';
import {checked, extra, flag, maybe, or, real, seed} from '../../engine/options.js';
import {type Kwargs, listOf, type Shape} from '../../engine/types.js';
import type {LayerVariable} from '../../engine/variable.js';
import {GlorotNormal, Orthogonal, Zeros} from '../../weights/initializers.js';
import {regularizer} from '../../weights/regularizers.js';
import {weightOptions} from '../../weights/weight-options.js';

/** One step of a recurrent layer. `call` takes `[input, ...states]` and gives `[output, ...newStates]`. */
export abstract class RNNCell extends Layer {
  /** The length of each state. The first is also that of the output. */
  abstract stateSize: number | number[];
  declare dropoutMask?: Tensor | Tensor[];
  declare recurrentDropoutMask?: Tensor | Tensor[];

  static override [Symbol.hasInstance](value: unknown): boolean {
    return (
      Object.prototype.isPrototypeOf.call(this.prototype, value as object) ||
      (this === RNNCell && value instanceof BuiltInCell)
    );
  }
}

/** A cell at work on one batch of sequences. */
export interface Stepper {
  /** The part of a step that needs no state, and can so be done for all steps at once. */
  project(x: Tensor): Tensor;
  /** The output and the new states. */
  step(projected: Tensor, states: Tensor[]): Tensor[];
}

export abstract class BuiltInCell extends BuiltIn {
  abstract get stateSize(): number | number[];
  abstract begin(kwargs: Kwargs): Stepper;

  /** The shape of each state, for an input of one step. */
  stateShapes([batch]: Shape): Shape[] {
    return listOf(this.stateSize).map((size) => [batch, size]);
  }

  protected override forwardAll([x, ...states]: Tensor[], kwargs: Kwargs): Tensor[] {
    const stepper = this.begin(kwargs);
    return stepper.step(stepper.project(x), states).map((result) => result.clone());
  }
}

export function stepperOf(cell: RNNCell, kwargs: Kwargs): Stepper {
  if (cell instanceof BuiltInCell && !cell.isUserDefined) return cell.begin(kwargs);
  return {
    project: (x) => x,
    step: (x, states) => listOf(callingOwnCode(cell, () => cell.call([x, ...states], kwargs))),
  };
}

export function stateShapesOf(cell: RNNCell, stepShape: Shape): Shape[] {
  return cell instanceof BuiltInCell
    ? cell.stateShapes(stepShape)
    : listOf(cell.stateSize).map((size) => [stepShape[0], size]);
}

const rate = or({read: (value: number, name: string) => Math.min(Math.max(real.read(value, name), 0), 1)}, 0);

/** A cell with a kernel for its input, one for its state, and a bias. */
export abstract class KernelCell extends withOptions(BuiltInCell, () => ({
  activation: activation(TanhActivation),
  useBias: flag(true),
  ...weightOptions('kernel', GlorotNormal),
  ...weightOptions('recurrent', Orthogonal),
  ...weightOptions('bias', Zeros),
  activityRegularizer: regularizer,
  dropout: rate,
  recurrentDropout: rate,
  seed: extra(seed),
  dropoutFunc: {
    ...extra(
      maybe(
        checked<(ones: Tensor, rate: number) => Tensor>('a function', (value) => typeof value === 'function'),
      ),
    ),
    write: () => null,
  },
})) {
  kernel!: LayerVariable;
  recurrentKernel!: LayerVariable;
  bias: LayerVariable | null = null;
  private readonly noise = new Noise(this.seed);

  protected addKernels(kernelShape: Shape, recurrentShape: Shape): void {
    this.kernel = this.addConfiguredWeight('kernel', kernelShape);
    this.recurrentKernel = this.addConfiguredWeight('recurrent_kernel', recurrentShape, 'recurrent');
  }

  /** Dropout for the input and for the state, each with one mask for all steps. */
  protected dropouts({training}: Kwargs): ((x: Tensor) => Tensor)[] {
    return [this.dropout, this.recurrentDropout].map((share) => {
      let mask: Tensor | undefined;
      return (x) => {
        if (!training || share === 0 || share === 1) return x;
        const shape = x.shape.slice(-2 - this.rank);
        return mul(x, (mask ??= this.dropoutFunc?.(ones(shape), share) ?? this.noise.mask(shape, share)));
      };
    });
  }
}
