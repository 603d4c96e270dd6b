// TensorFlow's attributes of convolutions and pools, as ops take them.
import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import type {Tensor4D} from '../../core/types.js';
import type {ExplicitPadding, Pair, WindowAttrs} from '../../contracts/geometry/window.js';
import {transpose} from '../../ops/movement.js';
import type {Attributes} from './attributes.js';

export function isChannelsFirst(format: string | undefined): boolean {
  return /^NC/i.test(format ?? '');
}

/** A list with one entry for each axis, in the order that they have with the channels last. */
export function byAxis(list: number[], {data_format}: Attributes): number[] {
  return isChannelsFirst(data_format) ? [list[0], ...list.slice(2), list[1]] : list;
}

/** The entries for the spatial axes, of an attribute with one for each axis. Without it, all are 1. */
export function spatial<T extends number[] = Pair>(
  attrs: Attributes,
  name: 'strides' | 'dilations' | 'rates' | 'ksize' | 'ksizes',
): NoInfer<T> | 1 {
  if (!attrs[name]?.length) return 1;
  const [batch, ...others] = byAxis(attrs[name], attrs);
  if (batch !== 1 || others.pop() !== 1)
    fail(`its attribute ${name}=${attrs[name]} must be 1 for the batch and the channels.`);
  return others as T;
}

/** The padding of a window with the channels last. */
export function paddingOf<T = ExplicitPadding>(attrs: Attributes): 'same' | 'valid' | T {
  const mode = attrs.padding?.toLowerCase();
  if (mode === 'same' || mode === 'valid') return mode;
  if (mode !== 'explicit') fail(`the padding must be SAME, VALID or EXPLICIT, but is ${attrs.padding}.`);
  const [top, bottom, left, right] = attrs.explicit_paddings.slice(
    isChannelsFirst(attrs.data_format) ? 4 : 2,
  );
  return [
    [0, 0],
    [top, bottom],
    [left, right],
    [0, 0],
  ] as T;
}

/** The attributes of a convolution's kernel, with the channels last. */
export function windowOf(attrs: Attributes): WindowAttrs {
  return {strides: spatial(attrs, 'strides'), dilations: spatial(attrs, 'dilations'), pad: paddingOf(attrs)};
}

/** A tensor in the node's format, with its channels last. */
export function toChannelsLast(x: Tensor, attrs: Attributes): Tensor {
  return isChannelsFirst(attrs.data_format) ? transpose(x, byAxis([...x.shape.keys()], attrs)) : x;
}

/** Applies a function of tensors with the channels last to a tensor in the node's format. */
export function channelsLast<T extends Tensor = Tensor4D>(
  x: Tensor,
  attrs: Attributes,
  apply: (x: T) => Tensor,
): Tensor {
  const result = apply(toChannelsLast(x, attrs) as T);
  if (!isChannelsFirst(attrs.data_format)) return result;
  const [, ...axes] = x.shape.keys();
  return transpose(result, [0, axes.length, ...axes.slice(0, -1)]);
}
