import type {Contract, Each} from '../../core/contract.js';
import {type Derivatives, type GradConfig, gradient} from '../../core/gradient-registry.js';
import type {Tensor} from '../../core/tensor.js';
import {unbroadcast} from './unbroadcast.js';

type Derivative<I> = (dy: Tensor, inputs: Each<I, Tensor>, y: Tensor) => Tensor;

/** The gradient of a kernel that broadcasts. Each derivative has the output's shape, and is summed back to its input's. */
export function broadcastGradient<I, A>(
  contract: Contract<I, A>,
  derivatives: NoInfer<{[K in keyof I]?: Derivative<I>}>,
): GradConfig {
  const summed = (Object.entries(derivatives) as [keyof I, Derivative<I>][]).map(([name, derivative]) => [
    name,
    (dy: Tensor, {inputs, outputs}: {inputs: Each<I, Tensor>; outputs: Tensor[]}): Tensor =>
      unbroadcast(derivative(dy, inputs, outputs[0]), inputs[name].shape),
  ]);
  return gradient(contract, Object.fromEntries(summed) as Derivatives<I, A, false>);
}
