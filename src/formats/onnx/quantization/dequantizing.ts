// DequantizeLinear, which leaves a large weight as its file has it.
import {encodedOf} from '../../../compiler/calls.js';
import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import type {Run} from '../../../graph/executor.js';
import {weightTensor} from '../../../io/weights/decode.js';
import {scaledLevels} from '../../../io/weights/encoded.js';
import type {Attributes} from '../attributes.js';
import {decodedOnce, readerOf} from './decoded.js';
import {dequantize, spread} from './linear.js';

type Grouping = Partial<Pick<Attributes, 'axis' | 'block_size'>>;

/** A scale and a zero point, in the shapes in which they broadcast to `x`. */
export function parametersFor(
  x: Tensor,
  scale: Tensor,
  zero: Tensor | undefined,
  {axis = 1, block_size}: Grouping,
): [Tensor, Tensor?] {
  if (zero && zero.size !== scale.size) fail(`it has ${scale.size} scales, but ${zero.size} zero points.`);
  return [spread(scale, x.shape, axis, block_size), spread(zero, x.shape, axis, block_size)];
}

/** The floats of a weight of 8 bits or fewer that is in its file, as a tensor that stays there too. */
function stillEncoded(
  x: Tensor,
  scale: Tensor,
  zero: Tensor | undefined,
  {axis = 1, block_size}: Grouping,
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

export function dequantizeLinear([x, scale, zero]: Tensor[], attrs: Grouping, run: Run): Tensor {
  return decodedOnce(run, `linear ${[attrs.axis, attrs.block_size]}`, [x, scale, zero], (areWeights) => {
    const parameters = parametersFor(x, scale, zero, attrs);
    return (areWeights && stillEncoded(x, scale, zero, attrs)) || dequantize(x, ...parameters);
  });
}
