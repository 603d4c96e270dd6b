import {fail} from '../../../core/errors.js';
import {showShape, sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Run} from '../../../graph/executor.js';
import type {Node} from '../../../graph/graph.js';
import {add, div, mul} from '../../../ops/arithmetic.js';
import {along} from '../arguments.js';
import type {Attributes} from '../attributes.js';
import {convolve} from '../convolving.js';
import {toKernelLayout} from '../filters.js';
import {channelsLast} from '../layouts.js';
import {inputTypes, outputType} from '../typing.js';
import {decodedOnce} from './decoded.js';
import {centered, spread, toLevels} from './linear.js';
import {exactSums, integerProduct, isPlainProduct, pays, sliceAlong, type Types} from './products.js';

/** Winograd's transforms of a 3 × 3 filter work in quarters, and on sums of inputs. That takes three more bits. */
const WINOGRAD_GROWTH = 8;

/** The int32 convolution of an image and a filter, each less its zero point. Padding stands for 0. */
export function integerConvolution(
  run: Run,
  [x, zero]: [Tensor, Tensor?],
  [filter, filterZero]: [Tensor, Tensor?],
  attrs: Attributes,
  types: Types,
): Tensor {
  const {group = 1} = attrs;
  const [, channels, ...taps] = filter.shape as number[];
  const [batch, inputs, ...lengths] = x.shape as number[];
  if (inputs !== channels * group)
    fail(
      `the input ${showShape(x.shape)} must have ${channels * group} channels, for ${group} groups of ${channels}.`,
    );
  if (
    group === 1 &&
    sizeOf(taps) === 1 &&
    x.rank === filter.rank &&
    isPlainProduct(attrs) &&
    pays(channels)
  ) {
    const matrix = filter.reshape(filter.shape.slice(0, 2));
    return channelsLast(x, (rows) =>
      integerProduct(run, [rows, zero?.reshape([])], [matrix, filterZero], types, true),
    );
  }
  const terms = sizeOf(taps) * (`${taps}` === '3,3' && group === 1 ? WINOGRAD_GROWTH : 1);
  return exactSums(centered(x, zero?.reshape([])), channels, terms, (digit, part) => {
    const weights = decodedOnce(run, `filter ${part}`, [filter, filterZero], () =>
      toKernelLayout(centered(sliceAlong(filter, 1, part), spread(filterZero, filter.shape, 0))),
    );
    const image =
      group === 1 || part[1] === channels
        ? sliceAlong(digit, 1, [part[0], group * part[1]])
        : sliceAlong(digit.reshape([batch, group, channels, ...lengths]), 2, part).reshape([
            batch,
            group * part[1],
            ...lengths,
          ]);
    return convolve(image, weights, undefined, attrs);
  });
}

/** From the inputs of QLinearConv to its output. */
export function quantizedConvolution(run: Run, inputs: Tensor[], attrs: Attributes, node: Node): Tensor {
  const [x, scale, zero, filter, filterScale, filterZero, outScale, outZero, bias] = inputs;
  const sums = integerConvolution(run, [x, zero], [filter, filterZero], attrs, inputTypes(node, 0, 3));
  const factor = div(mul(scale.reshape([]), spread(filterScale, sums.shape, 1)), outScale.reshape([]));
  return toLevels(
    mul(bias ? add(sums, along(bias, 1, sums)) : sums, factor),
    outZero?.reshape([]),
    outputType(node),
  );
}
