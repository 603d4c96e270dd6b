// RotaryEmbedding as other kernels.
import type {Each} from '../../core/contract.js';
import type {Tensor} from '../../core/tensor.js';
import type {RotaryInputs} from '../../contracts/transformer.js';
import {add, mul, sub} from '../arithmetic.js';
import {concat} from '../joining.js';
import {split} from '../slicing.js';

export function rotateInSteps({x, cos, sin}: Each<RotaryInputs, Tensor>): Tensor {
  const [[low, high], cosines, sines] = [x, cos, sin].map((each) =>
    each.shape.at(-1) === x.shape.at(-1) ? split(each, 2, -1) : [each, each],
  );
  return concat(
    [sub(mul(low, cosines[0]), mul(high, sines[0])), add(mul(high, cosines[1]), mul(low, sines[1]))],
    -1,
  );
}
