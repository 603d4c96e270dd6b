import {scoped} from '../../core/scopes.js';
import type {ConfigDict} from '../../core/serializable.js';
import type {Tensor} from '../../core/tensor.js';
import {noteLogits} from '../engine/logits.js';
import type {Defaulted} from '../engine/options.js';
import {serialize} from '../engine/registry.js';
import {Configurable, objectOption} from '../weights/identifiers.js';

/** A function that a layer applies to its output, and that a config holds by name. */
export abstract class ActivationFunction extends Configurable {
  abstract apply(x: Tensor): Tensor;
}

export interface ActivationClass {
  new (): ActivationFunction;
  className: string;
  fromConfig: typeof ActivationFunction.fromConfig;
}

export function activationClass(className: string, apply: (x: Tensor) => Tensor): ActivationClass {
  return class extends ActivationFunction {
    static readonly className = className;

    apply(x: Tensor): Tensor {
      return scoped(() => apply(x));
    }
  };
}

export const LinearActivation = activationClass('linear', (x) => x);

export type ActivationOption = Defaulted<ActivationFunction | string | ConfigDict, ActivationFunction>;

export function activation(Default = LinearActivation): ActivationOption {
  return {
    ...objectOption('activation', ActivationFunction, () => new Default()),
    write: (chosen) =>
      Object.keys(chosen.getConfig()).length > 0 ? serialize(chosen) : chosen.getClassName(),
  };
}

/** Applies the activation that ends a layer. */
export function activate(chosen: ActivationFunction, x: Tensor): Tensor {
  return noteLogits(chosen.getClassName?.(), x, chosen.apply(x));
}

/** Runs a fused op with the activation where the op knows it, and otherwise applies it afterwards. */
export function withActivation(
  chosen: ActivationFunction,
  fused: (name: 'linear' | 'relu' | 'relu6') => Tensor,
): Tensor {
  const name = chosen instanceof ActivationFunction && chosen.getClassName();
  return name === 'relu' || name === 'relu6' ? fused(name) : activate(chosen, fused('linear'));
}
