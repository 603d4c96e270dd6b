import {DynamicQuantize, IntegerMatMul} from '../../../contracts/quantized.js';
import {multiplyCentered, quantizeInSteps} from '../../../ops/decompositions/quantized.js';
import {implementComposite} from '../forms.js';

export const dynamicQuantizeKernel = implementComposite(DynamicQuantize, quantizeInSteps);
export const integerMatMulKernel = implementComposite(IntegerMatMul, multiplyCentered);
