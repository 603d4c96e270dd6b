import type {Attributes, Contract, Each, Result} from './contract.js';
import {fail} from './errors.js';
import {state} from './state.js';
import type {KernelCall, Tensor} from './tensor.js';

export type NamedGradientMap = Record<string, () => Tensor>;

export type GradFunc = (
  dy: Tensor | Tensor[],
  saved: Tensor[],
  attrs: Attributes,
  call?: KernelCall,
) => NamedGradientMap;

/** How to differentiate one kernel. */
export interface GradConfig {
  kernelName: string;
  inputsToSave?: string[];
  saveAllInputs?: boolean;
  outputsToSave?: boolean[];
  gradFunc: GradFunc;
  /** Inputs for which `gradFunc` gives nothing have a zero gradient, where otherwise that is an error. */
  othersAreConstant?: boolean;
}

/** The forward call, as a derivative sees it. */
export interface ForwardCall<I, A> {
  inputs: Each<I, Tensor>;
  attrs: A;
  outputs: Tensor[];
}

/** One derivative for each input that has one or, for a list of inputs, one that is told the index. */
export type Derivatives<I, A, Many extends boolean> = I extends unknown[]
  ? (dy: Result<Many, Tensor>, call: ForwardCall<I, A>, index: number) => Tensor
  : {[K in keyof I]?: (dy: Result<Many, Tensor>, call: ForwardCall<I, A>) => Tensor};

type Derivative = (dy: Tensor | Tensor[], call: KernelCall, index: number) => Tensor;

/** A gradient config typed by its kernel's contract. Only the derivatives that are needed are run. */
export function gradient<I, A, Many extends boolean>(
  contract: Contract<I, A, Many>,
  derivatives: NoInfer<Derivatives<I, A, Many>>,
): GradConfig {
  const untyped = derivatives as unknown as Derivative | Record<string, Derivative | undefined>;
  return {
    kernelName: contract.name,
    othersAreConstant: true,
    gradFunc(dy, _saved, _attrs, call): NamedGradientMap {
      if (!call) fail(`the gradient of ${contract.name} needs the forward call as its fourth argument.`);
      const seed = contract.many ? [dy].flat() : dy;
      const result: NamedGradientMap = {};
      for (const name of Object.keys(call.inputs)) {
        const derivative = typeof untyped === 'function' ? untyped : untyped[name];
        if (derivative) result[name] = (): Tensor => derivative(seed, call, Number(name));
      }
      return result;
    },
  };
}

/** The registered gradients, by kernel. */
export const gradients = new Map<string, GradConfig>();

/** Adds a gradient, or replaces the one of that kernel. */
export function registerGradient(config: GradConfig): void {
  gradients.set(config.kernelName, config);
  state.kernelsVersion++;
}

/** Removes a kernel's gradient. */
export function unregisterGradient(kernelName: string): void {
  if (!gradients.delete(kernelName)) fail(`unregisterGradient: '${kernelName}' has no gradient.`);
  state.kernelsVersion++;
}

/** A kernel's gradient, if one is registered. */
export function getGradient(kernelName: string): GradConfig {
  return gradients.get(kernelName) as GradConfig;
}
