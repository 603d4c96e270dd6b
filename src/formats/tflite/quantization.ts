// How an op with quantized tensors is run: on floats, between a DEQUANTIZE for each input and a QUANTIZE for each output.
import {fail} from '../../core/errors.js';
import {type ElementType, rangeOf} from '../../io/weights/elements.js';
import {checkedAxis} from './constants.js';
import type {Attributes} from './options.js';
import type {FileTensor, Operator, Quantization} from './schema.js';

/** Ops that take and give stored values, whatever those stand for. */
const ON_STORED = /^(CAST|IF|WHILE|STABLEHLO_COMPOSITE|SHAPE|RANK|\w+_VARIABLE)$/;

/** Ops that only move values, and so need no floats unless they give some. */
const MOVES =
  /^(RESHAPE|SQUEEZE|EXPAND_DIMS|TRANSPOSE|(STRIDED_)?SLICE|SPLIT(_V)?|UNPACK|TILE|GATHER(_ND)?|BROADCAST_TO)$/;

/** For each product, the positions of its input and its weights, and the weights' axis of output channels. */
const PRODUCTS = new Map([
  ['CONV_2D', [0, 1, 0]],
  ['DEPTHWISE_CONV_2D', [0, 1, 3]],
  ['FULLY_CONNECTED', [0, 1, 0]],
  ['TRANSPOSE_CONV', [2, 1, 0]],
]);

/** Their results often lie halfway between two levels, and each has its own way to round those. */
const AVERAGES = new Map<string, Attributes['ties']>([
  ['AVERAGE_POOL_2D', 'away'],
  ['RESIZE_BILINEAR', 'up'],
]);

const BOUNDS: Record<string, number[] | undefined> = {
  '': [-Infinity, Infinity],
  relu: [0, Infinity],
  relu6: [0, 6],
  relu_n1_to_1: [-1, 1],
};

/** What to do around an op. An input or an output that has no entry is left as it is. */
export interface Conversions {
  inputs: (Quantization | undefined)[];
  /** The attributes of each QUANTIZE. */
  outputs: (Partial<Attributes> | undefined)[];
  options: Partial<Attributes>;
}

export function keepsStoredValues({op, outputs}: Operator): boolean {
  return ON_STORED.test(op) || (MOVES.test(op) && outputs[0]?.type !== 'float32');
}

/** The attributes of a DEQUANTIZE. */
export function dequantizing(
  tensor: FileTensor,
  quantization: Quantization,
): Pick<Attributes, 'scale' | 'zero_point' | 'axis'> {
  const {scales, zeroPoints} = quantization;
  return {axis: checkedAxis(tensor, quantization), scale: [...scales], zero_point: zeroPoints};
}

/** The attributes of a QUANTIZE, whose `scale` is what it multiplies by. */
function quantizing(tensor: FileTensor, quantization: Quantization): Partial<Attributes> {
  const attributes = dequantizing(tensor, quantization);
  if (!attributes.scale.every((scale) => scale > 0))
    fail(`the tensor '${tensor.name}' has a scale that is not above 0.`);
  const [min, max] = rangeOf(tensor.type as ElementType);
  // The greatest int32 is no float32.
  return {
    ...attributes,
    scale: attributes.scale.map((scale) => 1 / scale),
    min,
    max: Math.min(max, 2 ** 31 - 128),
  };
}

function unscaled({zeroPoints, scales, axis}: Quantization): Quantization {
  return {zeroPoints, scales: scales.map(() => 1), axis};
}

function soleScaleOf(tensor: FileTensor | undefined): number | undefined {
  const scales = tensor?.quantization?.scales;
  return scales?.length === 1 ? scales[0] : undefined;
}

/**
 * Products and averages run on whole numbers and are scaled afterwards. Their sums are then exact, so that they
 * round as TensorFlow Lite's do, and alike on every backend.
 */
function onWholeNumbers({op, inputs, outputs: [y], options}: Operator): Conversions | undefined {
  const {activation = '', ...rest} = options;
  const [from, by, channelAxis] = PRODUCTS.get(op) ?? [0];
  const [inScale, outScale, bounds] = [soleScaleOf(inputs[from]), soleScaleOf(y), BOUNDS[activation]];
  if (!inScale || !outScale || !bounds) return undefined;
  const output = quantizing(y, y.quantization as Quantization) as Attributes;
  const [min, max] = bounds.map((bound) =>
    Math.min(
      Math.max(
        (output.zero_point[0] ?? 0) + Math.sign(bound) * Math.round(Math.abs(bound) / outScale),
        output.min,
      ),
      output.max,
    ),
  );
  const plain = {scales: Float32Array.of(1), zeroPoints: [], axis: 0};
  if (AVERAGES.has(op) && inScale === outScale) {
    const shift = (output.zero_point[0] ?? 0) - (inputs[0]?.quantization?.zeroPoints[0] ?? 0);
    const rounding = {scale: [1], zero_point: [shift], min, max, ties: AVERAGES.get(op)};
    return {inputs: [plain], outputs: [rounding], options: rest};
  }
  const weights = inputs[by]?.quantization;
  if (!weights || weights.blocks || (weights.scales.length > 1 && weights.axis !== channelAxis))
    return undefined;
  const scale = Array.from(weights.scales, (each) => Math.fround(inScale * each) / outScale);
  return {
    inputs: inputs.map((x, at) =>
      x?.quantization ? unscaled(x.quantization) : at > Math.max(from, by) ? plain : undefined,
    ),
    outputs: [{...output, scale, axis: -1, min, max}],
    options: rest,
  };
}

export function conversionsOf(operator: Operator): Conversions {
  const {inputs, outputs, options} = operator;
  if (keepsStoredValues(operator)) return {inputs: [], outputs: [], options};
  return (
    onWholeNumbers(operator) ?? {
      inputs: inputs.map((x) => x?.quantization),
      outputs: outputs.map((y) => y.quantization && quantizing(y, y.quantization)),
      options,
    }
  );
}
