// From a tensor in a file to its values in one of Tenon's dtypes.
import type {BackendValues, DataType, TypedArray} from '../../core/dtypes.js';
import type {EncodedValues} from '../../core/encoded.js';
import {fail} from '../../core/errors.js';
import {checkShape, showShape, sizeOf} from '../../core/shapes.js';
import {type Tensor, tensorOf} from '../../core/tensor.js';
import {weightTensor} from '../../io/weights/decode.js';
import {bitsOf, dtypeOf, type ElementType, formOf, fromBytes} from '../../io/weights/elements.js';
import {encodedValues, scaledLevels} from '../../io/weights/encoded.js';
import type {FileTensor, Quantization} from './schema.js';
import {densify} from './sparsity.js';

/** A tensor's stored values, or the floats that they stand for by a quantization. */
export interface Constant {
  tensor: FileTensor;
  quantization?: Quantization;
}

export function dtypeFor({name, type}: FileTensor): DataType {
  if (type === 'variant' || type === 'complex128')
    fail(`the tensor '${name}' has the type ${type}, which is not supported.`);
  return type === 'resource' ? 'int32' : type === 'complex64' ? type : dtypeOf(type);
}

function refuseSize({name, type, shape, data}: FileTensor, needed: number): never {
  fail(
    `the tensor '${name}' (${type} ${showShape(shape)}) needs ${needed} bytes, but the file has ${data.length}.`,
  );
}

/** Their count and the offset of each border come before the texts. */
function stringsOf(tensor: FileTensor, size: number): Uint8Array[] {
  const {name, data} = tensor;
  if (size === 0) return [];
  if (data.length < 4 * (size + 2)) refuseSize(tensor, 4 * (size + 2));
  const [count, ...borders] = fromBytes('int32', data, size + 2);
  if (count !== size || borders.some((border, at) => border < (borders[at - 1] ?? 0) || border > data.length))
    fail(`the strings of the tensor '${name}' do not fit its shape and its ${data.length} bytes.`);
  return borders.slice(1).map((end, at) => data.slice(borders[at], end));
}

function numbersOf(tensor: FileTensor, decode = fromBytes): TypedArray {
  const {name, shape, data, sparsity} = tensor;
  const type = tensor.type as ElementType;
  if (type === 'string' || (sparsity && type === 'complex64') || tensor.type === 'resource')
    fail(`the tensor '${name}' cannot have the type ${type} here.`);
  const size = sparsity ? Math.floor((8 * data.length) / bitsOf(type)) : checkShape(shape);
  const needed = Math.ceil((size * bitsOf(type)) / 8);
  if (data.length !== needed) refuseSize(tensor, needed);
  const values = type === 'complex64' ? decode('float32', data, 2 * size) : decode(type, data, size);
  return sparsity ? densify(name, shape, sparsity, values) : values;
}

/** The biases of models with 16-bit activations need more than 32 bits. */
const unsaturated: typeof fromBytes = (type, bytes, size) =>
  type === 'int64'
    ? Float32Array.from(new BigInt64Array(bytes.slice(0, 8 * size).buffer), Number)
    : fromBytes(type, bytes, size);

/** The axis along which a tensor's scales lie. Old files give that of the filter for its bias. */
export function checkedAxis(
  {name, shape}: FileTensor,
  {scales, zeroPoints, axis, blocks}: Quantization,
): number {
  const along = scales.length === 1 || shape.length === 1 ? 0 : axis;
  if (
    blocks ||
    (scales.length !== 1 && scales.length !== shape[along]) ||
    (zeroPoints.length > 1 && zeroPoints.length !== scales.length)
  )
    fail(
      `the ${scales.length} scales and ${zeroPoints.length} zero points of the tensor '${name}' do not fit its shape ${showShape(shape)}.`,
    );
  return along;
}

/** A dense tensor's values as its file has them, if their type can stay so. */
function encodedOf({type, shape, data, sparsity}: FileTensor): EncodedValues | undefined {
  const form = !sparsity && formOf(type as ElementType);
  const size = checkShape(shape);
  return form && data.length === Math.ceil((size * form.bits) / 8)
    ? encodedValues(form, data, size)
    : undefined;
}

function dequantized(tensor: FileTensor, quantization: Quantization): Float32Array | EncodedValues {
  const size = checkShape(tensor.shape);
  const {blocks} = quantization;
  const scales = blocks ? numbersOf(blocks.scales) : quantization.scales;
  const zeroPoints = blocks?.zeroPoints ? numbersOf(blocks.zeroPoints) : quantization.zeroPoints;
  if (
    blocks &&
    (blocks.size * scales.length !== size ||
      (tensor.shape.at(-1) ?? 1) % blocks.size !== 0 ||
      (zeroPoints.length > 1 && zeroPoints.length !== scales.length))
  )
    fail(`the blocks of the tensor '${tensor.name}' do not fit its shape ${showShape(tensor.shape)}.`);
  const run = blocks?.size ?? sizeOf(tensor.shape.slice(checkedAxis(tensor, quantization) + 1));
  const levels = encodedOf(tensor);
  if (levels && levels.form.kind !== 'float' && levels.form.bits <= 8) {
    const isLastAxis = run === 1 && scales.length > 1;
    const groups = {
      run: isLastAxis ? size / scales.length : run,
      inner: isLastAxis ? scales.length : 1,
      count: scales.length,
    };
    return scaledLevels(levels, size, groups, () => scales, zeroPoints.length > 0 ? zeroPoints : [0]);
  }
  const stored = numbersOf(tensor, unsaturated);
  const values = new Float32Array(size);
  for (let start = 0, group = 0; start < values.length; start += run, group = (group + 1) % scales.length) {
    const [scale, zeroPoint] = [scales[group], zeroPoints[group] ?? zeroPoints[0] ?? 0];
    for (let index = start; index < start + run; index++) values[index] = (stored[index] - zeroPoint) * scale;
  }
  return values;
}

/** A tensor of a constant. Large ones stay in the file where they can. */
export function toTensor({tensor, quantization}: Constant): Tensor {
  const {shape} = tensor;
  const dtype = quantization ? 'float32' : dtypeFor(tensor);
  if (dtype === 'string')
    return tensorOf(stringsOf(tensor, checkShape(shape, dtype)) as BackendValues, shape, dtype);
  const values = quantization ? dequantized(tensor, quantization) : (encodedOf(tensor) ?? numbersOf(tensor));
  return weightTensor(values, shape, dtype);
}
