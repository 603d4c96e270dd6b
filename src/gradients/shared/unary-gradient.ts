import type {Contract} from '../../core/contract.js';
import type {UnaryInputs} from '../../core/contracts.js';
import {asDataType} from '../../core/conversion.js';
import {upcastType} from '../../core/dtypes.js';
import {type GradConfig, gradient} from '../../core/gradient-registry.js';
import type {Tensor} from '../../core/tensor.js';

/** The gradient of `y = f(x)`. An `x` of integers is given to the derivative as floats. */
export function unaryGradient<A>(
  contract: Contract<UnaryInputs, A>,
  derivative: (dy: Tensor, x: Tensor, y: Tensor, attrs: NoInfer<A>) => Tensor,
): GradConfig {
  return gradient<UnaryInputs, A, false>(contract, {
    x: (dy, {inputs: {x}, outputs, attrs}) =>
      derivative(dy, asDataType(x, upcastType(x.dtype, 'float32')), outputs[0], attrs),
  });
}
