import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D, Tensor5D} from '../../../core/types.js';
import type {Triple} from '../../../contracts/geometry/window.js';
import {avgPool, avgPool3d, maxPool, maxPool3d, maxPoolWithArgmax} from '../../../ops/pooling.js';
import {numbers} from '../../../graph/values.js';
import type {Attributes} from '../attributes.js';
import {type Executor, reading} from '../executor.js';
import {poolChannels} from '../channel-pool.js';
import {byAxis, channelsLast, paddingOf, spatial} from '../windows.js';

export const AvgPool: Executor = ([x], attrs) =>
  channelsLast(x, attrs, (input) =>
    avgPool(input, spatial(attrs, 'ksize'), spatial(attrs, 'strides'), paddingOf(attrs)),
  );

function pooledMaxima(x: Tensor, attrs: Attributes): Tensor {
  return channelsLast(x, attrs, (input) => {
    const depth = byAxis(attrs.ksize ?? [], attrs)[3];
    return depth > 1
      ? poolChannels(input, depth, attrs)
      : maxPool(input, spatial(attrs, 'ksize'), spatial(attrs, 'strides'), paddingOf(attrs));
  });
}

export const MaxPool: Executor = ([x], attrs) => pooledMaxima(x, attrs);

export const MaxPoolV2 = reading([1, 2], ([x, ksize, strides], {padding, data_format}) =>
  pooledMaxima(x, {padding, data_format, ksize: numbers(ksize), strides: numbers(strides)} as Attributes),
);

export const AvgPool3D: Executor = ([x], attrs) =>
  channelsLast<Tensor5D>(x, attrs, (input) =>
    avgPool3d(
      input,
      spatial<Triple>(attrs, 'ksize'),
      spatial<Triple>(attrs, 'strides'),
      paddingOf<never>(attrs),
    ),
  );

export const MaxPool3D: Executor = ([x], attrs) =>
  channelsLast<Tensor5D>(x, attrs, (input) =>
    maxPool3d(
      input,
      spatial<Triple>(attrs, 'ksize'),
      spatial<Triple>(attrs, 'strides'),
      paddingOf<never>(attrs),
    ),
  );

export const MaxPoolWithArgmax: Executor = ([x], attrs) => {
  const {result, indexes} = maxPoolWithArgmax(
    x as Tensor4D,
    spatial(attrs, 'ksize'),
    spatial(attrs, 'strides'),
    paddingOf<never>(attrs),
    attrs.include_batch_in_index,
  );
  return [result, indexes];
};
