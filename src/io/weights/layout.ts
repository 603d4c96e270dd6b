// How many bytes a weight takes in a file.
import {elementBytes, isDataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {MAX_SIZE, showShape, sizeOf} from '../../core/shapes.js';
import type {WeightsManifestEntry} from '../types.js';

/** Each string is stored as its length, in this many bytes, and then its UTF-8. */
export const LENGTH_BYTES = 4;

/** Checks a weight's entry, and gives the bytes that it takes. For strings, that is only their lengths. */
export function storedBytes(spec: WeightsManifestEntry): number {
  if (typeof spec?.name !== 'string') fail(`A weight has no name: ${JSON.stringify(spec)}.`);
  const {name, shape, dtype, quantization} = spec;
  if (!isDataType(dtype)) fail(`Unsupported dtype in weight '${name}': ${dtype}.`);
  if (!Array.isArray(shape) || !shape.every((length) => Number.isInteger(length) && length >= 0)) {
    fail(`The weight '${name}' has the impossible shape ${JSON.stringify(shape)}.`);
  }
  const size = sizeOf(shape);
  if (!(size <= MAX_SIZE)) fail(`The weight '${name}' ${showShape(shape)} has over ${MAX_SIZE} elements.`);
  if (!quantization) return size * (elementBytes(dtype) || LENGTH_BYTES);
  const {blockSize = 0} = quantization;
  const isInBlocks = blockSize > 0 && blockSize % 8 === 0 && (shape.at(-2) as number) % blockSize === 0;
  if (quantization.dtype === 'uint4' && dtype === 'float32' && isInBlocks)
    return size / 2 + 2 * (size / blockSize);
  const isValid =
    quantization.dtype === 'float16'
      ? dtype === 'float32'
      : /^uint(8|16)$/.test(quantization.dtype) &&
        /^(float|int)32$/.test(dtype) &&
        Number.isFinite(quantization.scale) &&
        Number.isFinite(quantization.min);
  if (!isValid) fail(`The ${dtype} weight '${name}' cannot be quantized as ${JSON.stringify(quantization)}.`);
  return size * (quantization.dtype === 'uint8' ? 1 : 2);
}

/** The bytes that weights take together, unless strings among them leave that open. */
export function totalBytes(specs: WeightsManifestEntry[]): number | undefined {
  const total = specs.reduce((sum, spec) => sum + storedBytes(spec), 0);
  return specs.some(({dtype}) => dtype === 'string') ? undefined : total;
}
