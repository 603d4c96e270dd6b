import {IntegerMatMul} from '../../../contracts/quantized.js';
import {implement, type LaunchingConfig, withEpilogue} from '../forms.js';
import {multiplyIntegers} from '../loops/integer-matmul.js';

export const integerMatMulKernel: LaunchingConfig = {
  ...withEpilogue(implement(IntegerMatMul, (inputs, attrs, out, launcher) => multiplyIntegers(launcher, inputs, attrs, out))),
  convertsInEpilogue: true,
};
