import {compositeKernel} from '../../../core/kernel-forms.js';
import {run} from '../../../core/tensor.js';
import {Erfc} from '../../../contracts/math.js';
import {Gelu} from '../../../contracts/transformer.js';
import {maximum, mul} from '../../../ops/arithmetic.js';
import {BACKEND_NAME} from '../forms.js';

/** Below this the result is 0, which minus infinity would make NaN. */
const FLOOR = -20;

export const geluKernel = compositeKernel(BACKEND_NAME, Gelu, (inputs) => {
  const x = maximum(inputs.x.cast('float32'), FLOOR);
  return mul(mul(x, 0.5), run(Erfc, {x: mul(x, -Math.SQRT1_2)}, {}));
});
