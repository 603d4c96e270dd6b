// Each of these decodes its inputs, runs the op that it is named after, and rounds the result.
import type {Tensor} from '../../../core/tensor.js';
import {add, mul} from '../../../ops/arithmetic.js';
import {concat} from '../../../ops/joining.js';
import {where} from '../../../ops/logic.js';
import {type Executor, typed} from '../executor.js';
import {LeakyRelu, Sigmoid, Softmax} from '../executors/activation.js';
import {AveragePool, GlobalAveragePool, MaxPool} from '../executors/pooling.js';
import {channelsFirst} from '../layouts.js';
import {dequantize, quantize} from '../quantization/linear.js';
import {outputType} from '../typing.js';

/** Each three inputs are integers, their scale and their zero point. */
function decodeEach(inputs: Tensor[]): Tensor[] {
  return inputs.flatMap((x, at) =>
    at % 3 ? [] : [dequantize(x, inputs[at + 1].reshape([]), inputs[at + 2]?.reshape([]))],
  );
}

/** The operands come first, and then the output's scale and zero point. */
function quantizing(executor: Executor, operands = 1): Executor {
  return (inputs, attrs, run, node) => {
    const [scale, zero] = inputs.slice(3 * operands);
    const y = executor(decodeEach(inputs.slice(0, 3 * operands)), attrs, run, node) as Tensor;
    return quantize(y, scale.reshape([]), zero?.reshape([]), outputType(node));
  };
}

function inEitherLayout(pool: Executor): Executor {
  return ([x], attrs, ...rest) =>
    channelsFirst(x, attrs.channels_last, (image) => pool([image], attrs, ...rest) as Tensor);
}

export const QLinearAdd = quantizing(([a, b]) => add(a, b), 2);
export const QLinearMul = quantizing(([a, b]) => mul(a, b), 2);
export const QLinearSigmoid = quantizing(Sigmoid);
export const QLinearLeakyRelu = quantizing(LeakyRelu);
export const QLinearAveragePool = quantizing(inEitherLayout(AveragePool));
export const QLinearGlobalAveragePool = quantizing(inEitherLayout(GlobalAveragePool));

export const QLinearSoftmax = quantizing((inputs, {axis = -1, opset}, run, node) =>
  Softmax(inputs, {...node.attrs, axis}, run, {...node, version: opset}),
);

export const QLinearConcat = typed(
  ([, type]) => type,
  ([scale, zero, ...parts], {axis}, _, node) =>
    quantize(concat(decodeEach(parts), axis), scale.reshape([]), zero.reshape([]), outputType(node)),
);

export const QLinearWhere = typed(
  ([, type]) => type,
  ([condition, ...inputs], ...rest) => quantizing(([a, b]) => where(condition, a, b), 2)(inputs, ...rest),
);

export const NhwcMaxPool: Executor = ([x], ...rest) =>
  channelsFirst(x, true, (image) => [MaxPool([image], ...rest)].flat()[0] as Tensor);
