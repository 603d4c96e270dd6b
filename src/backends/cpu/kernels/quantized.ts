import {IntegerMatMul} from '../../../contracts/quantized.js';
import {multiplyCentered} from '../../../ops/decompositions/integer-product.js';
import {implementComposite} from '../forms.js';

export const integerMatMulKernel = implementComposite(IntegerMatMul, multiplyCentered);
