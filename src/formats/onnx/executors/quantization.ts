import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {div, mul} from '../../../ops/arithmetic.js';
import type {Attributes} from '../attributes.js';
import {elementType} from '../element-types.js';
import {ignoring, typed} from '../executor.js';
import {integerConvolution, quantizedConvolution} from '../quantization/convolution.js';
import {decodedOnce} from '../quantization/decoded.js';
import {dequantize, quantize, quantizeDynamically, spread, toLevels} from '../quantization/linear.js';
import {byRow, integerProduct, productScale} from '../quantization/products.js';
import {outputType} from '../typing.js';

/** A scale and a zero point, in the shapes in which they broadcast to `x`. */
function parametersFor(
  x: Tensor,
  scale: Tensor,
  zero: Tensor | undefined,
  {axis = 1, block_size}: Attributes,
): [Tensor, Tensor?] {
  if (zero && zero.size !== scale.size) fail(`it has ${scale.size} scales, but ${zero.size} zero points.`);
  return [spread(scale, x.shape, axis, block_size), spread(zero, x.shape, axis, block_size)];
}

export const QuantizeLinear = typed(
  ([, , type = 'uint8'], {output_dtype}) => (output_dtype ? elementType(output_dtype) : type),
  // Only floats of 8 bits can do other than saturate.
  ignoring(['output_dtype', 'saturate', 'precision=1'], ([x, scale, zero], attrs, _, node) =>
    quantize(x, ...parametersFor(x, scale, zero, attrs), outputType(node)),
  ),
);

export const DequantizeLinear = typed(
  ([, type], {output_dtype}) => (output_dtype ? elementType(output_dtype) : type),
  ignoring(['output_dtype'], ([x, scale, zero], attrs, run) =>
    decodedOnce(run, `linear ${[attrs.axis, attrs.block_size]}`, [x, scale, zero], () =>
      dequantize(x, ...parametersFor(x, scale, zero, attrs)),
    ),
  ),
);

export const DynamicQuantizeLinear = typed(['uint8', 'float32', 'uint8'], ([x]) => quantizeDynamically(x));

export const MatMulInteger = typed('int32', ([a, b, aZero, bZero], _, run) =>
  integerProduct(run, [a, aZero], [b, bZero]),
);

export const ConvInteger = typed('int32', ([x, filter, zero, filterZero], attrs, run) =>
  integerConvolution(run, [x, zero], [filter, filterZero], attrs),
);

export const QLinearMatMul = typed(
  (types) => types[7],
  ([a, aScale, aZero, b, bScale, bZero, scale, zero], _, run, node) => {
    const factor = div(productScale(aScale, bScale), byRow(scale));
    return toLevels(mul(integerProduct(run, [a, aZero], [b, bZero]), factor), byRow(zero), outputType(node));
  },
);

export const QLinearConv = typed(
  (types) => types[7],
  (inputs, attrs, run, node) => quantizedConvolution(run, inputs, attrs, outputType(node)),
);
