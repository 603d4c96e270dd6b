import {div, mul} from '../../../ops/arithmetic.js';
import {elementType} from '../element-types.js';
import {ignoring, typed} from '../executor.js';
import {integerConvolution, quantizedConvolution} from '../quantization/convolution.js';
import {dequantizeLinear, parametersFor} from '../quantization/dequantizing.js';
import {quantize, quantizeDynamically, toLevels} from '../quantization/linear.js';
import {byRow, integerProduct, productScale} from '../quantization/products.js';
import {inputTypes, outputType} from '../typing.js';

export const QuantizeLinear = typed(
  ([, , type = 'uint8'], {output_dtype}) => (output_dtype ? elementType(output_dtype) : type),
  // Only floats of 8 bits can do other than saturate.
  ignoring(['output_dtype', 'saturate', 'precision=1'], ([x, scale, zero], attrs, _, node) =>
    quantize(x, ...parametersFor(x, scale, zero, attrs), outputType(node)),
  ),
);

export const DequantizeLinear = typed(
  ([, type], {output_dtype}) => (output_dtype ? elementType(output_dtype) : type),
  ignoring(['output_dtype'], (inputs, attrs, run) => dequantizeLinear(inputs, attrs, run)),
);

export const DynamicQuantizeLinear = typed(['uint8', 'float32', 'uint8'], ([x]) => quantizeDynamically(x));

export const MatMulInteger = typed('int32', ([a, b, aZero, bZero], _, run, node) =>
  integerProduct(run, [a, aZero], [b, bZero], inputTypes(node, 0, 1)),
);

export const ConvInteger = typed('int32', ([x, filter, zero, filterZero], attrs, run, node) =>
  integerConvolution(run, [x, zero], [filter, filterZero], attrs, inputTypes(node, 0, 1)),
);

export const QLinearMatMul = typed(
  (types) => types[7],
  ([a, aScale, aZero, b, bScale, bZero, scale, zero], _, run, node) => {
    const factor = div(productScale(aScale, bScale), byRow(scale));
    const sums = integerProduct(run, [a, aZero], [b, bZero], inputTypes(node, 0, 3));
    return toLevels(mul(sums, factor), byRow(zero), outputType(node));
  },
);

export const QLinearConv = typed(
  (types) => types[7],
  (inputs, attrs, run, node) => quantizedConvolution(run, inputs, attrs, node),
);
