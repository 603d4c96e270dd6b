import {DynamicQuantize, IntegerMatMul} from '../../../contracts/quantized.js';
import {implement, type LaunchingConfig, withEpilogue} from '../forms.js';
import {multiplyIntegers} from '../loops/integer-matmul.js';
import {quantizeDynamically} from '../loops/quantize.js';

export const dynamicQuantizeKernel = implement(DynamicQuantize, ({x}, _, outputs, launcher) =>
  quantizeDynamically(launcher, x, outputs),
);

export const integerMatMulKernel: LaunchingConfig = {
  ...withEpilogue(
    implement(IntegerMatMul, (inputs, attrs, out, launcher) =>
      multiplyIntegers(launcher, inputs, attrs, out),
    ),
  ),
  convertsInEpilogue: true,
};
