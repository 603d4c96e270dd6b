import type {Tensor4D, Tensor5D} from '../../core/types.js';
import {avgPool, avgPool3d, maxPool, maxPool3d, maxPoolWithArgmax} from '../../ops/pooling.js';
import type {Executor} from '../executor.js';
import {channelsLast, paddingOf, spatial} from '../windows.js';

type Triple = [number, number, number];

export const AvgPool: Executor = ([x], attrs) =>
  channelsLast(x, attrs, (input) =>
    avgPool(input, spatial(attrs.ksize, attrs), spatial(attrs.strides, attrs), paddingOf(attrs)),
  );

export const MaxPool: Executor = ([x], attrs) =>
  channelsLast(x, attrs, (input) =>
    maxPool(input, spatial(attrs.ksize, attrs), spatial(attrs.strides, attrs), paddingOf(attrs)),
  );

export const AvgPool3D: Executor = ([x], attrs) =>
  channelsLast<Tensor5D>(x, attrs, (input) =>
    avgPool3d(
      input,
      spatial<Triple>(attrs.ksize, attrs),
      spatial<Triple>(attrs.strides, attrs),
      paddingOf<never>(attrs),
    ),
  );

export const MaxPool3D: Executor = ([x], attrs) =>
  channelsLast<Tensor5D>(x, attrs, (input) =>
    maxPool3d(
      input,
      spatial<Triple>(attrs.ksize, attrs),
      spatial<Triple>(attrs.strides, attrs),
      paddingOf<never>(attrs),
    ),
  );

export const MaxPoolWithArgmax: Executor = ([x], attrs) => {
  const {result, indexes} = maxPoolWithArgmax(
    x as Tensor4D,
    spatial(attrs.ksize, attrs),
    spatial(attrs.strides, attrs),
    paddingOf<never>(attrs),
    attrs.include_batch_in_index,
  );
  return [result, indexes];
};
