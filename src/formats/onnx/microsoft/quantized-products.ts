import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {add, div, mul} from '../../../ops/arithmetic.js';
import {transpose} from '../../../ops/movement.js';
import {typed} from '../executor.js';
import {LSTM} from '../executors/recurrent.js';
import {channelsFirst} from '../layouts.js';
import {quantizedConvolution} from '../quantization/convolution.js';
import {decodedOnce} from '../quantization/decoded.js';
import {dequantize, quantizeDynamically, toLevels} from '../quantization/linear.js';
import {integerProduct, productScale, scaledProduct} from '../quantization/products.js';
import {inputType, inputTypes, outputType} from '../typing.js';

export {DequantizeLinear, QuantizeLinear} from '../executors/quantization.js';

function biased(x: Tensor, bias?: Tensor): Tensor {
  return bias ? add(x, bias) : x;
}

export const DynamicQuantizeMatMul = typed('float32', ([a, b, scale, zero, bias], _, run, node) =>
  biased(scaledProduct(run, quantizeDynamically(a), [b, scale, zero], ['uint8', inputType(node, 1)]), bias),
);

export const MatMulIntegerToFloat = typed(
  ([, , type]) => type,
  ([a, b, aScale, bScale, aZero, bZero, bias], _, run, node) =>
    biased(scaledProduct(run, [a, aScale, aZero], [b, bScale, bZero], inputTypes(node, 0, 1)), bias),
);

export const QGemm = typed(
  (types) => types[8] ?? 'float32',
  ([a, aScale, aZero, b, bScale, bZero, bias, scale, zero], {alpha = 1, transA, transB}, run, node) => {
    if (!scale !== !zero) fail("its output's scale and zero point must be given together.");
    const sums = biased(
      integerProduct(
        run,
        [transA ? transpose(a) : a, aZero],
        [b, bZero],
        inputTypes(node, 0, 3),
        Boolean(transB),
      ),
      bias,
    );
    const unit = productScale(mul(aScale, alpha), bScale);
    return scale ? toLevels(mul(sums, div(unit, scale)), zero, outputType(node)) : mul(sums, unit);
  },
);

export const QLinearConv = typed(
  (types) => types[7],
  ([x, ...rest], attrs, run, node) =>
    channelsFirst(x, attrs.channels_last, (image) =>
      quantizedConvolution(run, [image, ...rest], attrs, node),
    ),
);

/** An LSTM with decoded weights. ONNX Runtime also rounds its inputs and its states to 8 bits, at every step. */
export const DynamicQuantizeLSTM = typed('float32', (inputs, attrs, run, node) => {
  const weights = [0, 1].map((place) => {
    const [stored, scale, zero] = [inputs[1 + place], inputs[8 + 2 * place], inputs[9 + 2 * place]];
    const byGate = (x: Tensor): Tensor => x.reshape([stored.shape[0], 1, -1]);
    return decodedOnce(run, 'gates', [stored, scale, zero], () =>
      transpose(dequantize(stored, byGate(scale), byGate(zero)), [0, 2, 1]),
    );
  });
  return LSTM([inputs[0], ...weights, ...inputs.slice(3, 8)], attrs, run, node);
});
