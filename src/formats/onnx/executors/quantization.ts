import {encodedOf} from '../../../compiler/calls.js';
import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {weightTensor} from '../../../io/weights/decode.js';
import {scaledLevels} from '../../../io/weights/encoded.js';
import {div, mul} from '../../../ops/arithmetic.js';
import type {Attributes} from '../attributes.js';
import {elementType} from '../element-types.js';
import {ignoring, typed} from '../executor.js';
import {integerConvolution, quantizedConvolution} from '../quantization/convolution.js';
import {decodedOnce, readerOf} from '../quantization/decoded.js';
import {dequantize, quantize, quantizeDynamically, spread, toLevels} from '../quantization/linear.js';
import {byRow, integerProduct, productScale} from '../quantization/products.js';
import {inputTypes, outputType} from '../typing.js';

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

/** The floats of a weight of 8 bits or fewer that is in its file, as a tensor that stays there too. */
function stillEncoded(
  x: Tensor,
  scale: Tensor,
  zero: Tensor | undefined,
  {axis = 1, block_size}: Attributes,
): Tensor | undefined {
  const levels = encodedOf(x);
  if (!levels || levels.form.bits > 8) return undefined;
  const count = scale.size;
  const {length, inner} = count > 1 ? lanesAlong(x.shape, axis) : {length: 1, inner: x.size};
  if (count > 1 && block_size && length % block_size !== 0) return undefined;
  const byAxis = inner > 1 ? {run: inner, inner: 1} : {run: x.size / length, inner: length};
  const groups = {...(count > 1 && block_size ? {run: block_size, inner} : byAxis), count};
  const scaled = scaledLevels(levels, x.size, groups, readerOf(scale), zero ? readerOf(zero)() : [0]);
  return weightTensor(scaled, x.shape, 'float32');
}

export const DequantizeLinear = typed(
  ([, type], {output_dtype}) => (output_dtype ? elementType(output_dtype) : type),
  ignoring(['output_dtype'], ([x, scale, zero], attrs, run) =>
    decodedOnce(run, `linear ${[attrs.axis, attrs.block_size]}`, [x, scale, zero], (areWeights) => {
      const parameters = parametersFor(x, scale, zero, attrs);
      return (areWeights && stillEncoded(x, scale, zero, attrs)) || dequantize(x, ...parameters);
    }),
  ),
);

export const DynamicQuantizeLinear = typed(['uint8', 'float32', 'uint8'], ([x]) => quantizeDynamically(x));

export const MatMulInteger = typed('int32', ([a, b, aZero, bZero], _, run, node) =>
  integerProduct(run, [a, aZero], [b, bZero], inputTypes(node, 0, 1)),
);

export const ConvInteger = typed('int32', ([x, filter, zero, filterZero], attrs, run) =>
  integerConvolution(run, [x, zero], [filter, filterZero], attrs),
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
  (inputs, attrs, run, node) => quantizedConvolution(run, inputs, attrs, outputType(node)),
);
