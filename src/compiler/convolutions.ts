import type {Attributes} from '../core/contract.js';
import type {Call} from '../core/program.js';
import {slideWindow, type Window, type WindowAttrs} from '../contracts/geometry/window.js';
import {namedInputsOf, roleOf} from './calls.js';

/** The window of a plain or depthwise convolution whose channels are last, and nothing for any other call. */
export function windowOf(call: Call | undefined): Window | undefined {
  const role = roleOf(call);
  if (!call || (role !== 'convolution' && role !== 'depthwise')) return undefined;
  const {x, filter} = namedInputsOf(call);
  const window = slideWindow(x.shape, filter.shape.slice(0, 2), call.attrs as WindowAttrs);
  return window.channelsFirst || window.output.includes(0) ? undefined : window;
}

/** Says whether a call is a convolution or a transposed one whose filter spans only a group of the channels. */
export function isGrouped(call: Call | undefined): boolean {
  const role = roleOf(call);
  if (!call || (role !== 'convolution' && role !== 'transposedConvolution')) return false;
  const {x = call.outputs[0], filter} = namedInputsOf(call);
  return filter.shape[2] !== x.shape[call.attrs.dataFormat === 'NCHW' ? 1 : 3];
}

/** A convolution's or a pool's attributes with the given padding before and after its height and width. */
export function withPadding({attrs}: Call, pairs: number[][]): Attributes {
  return {...attrs, pad: [[0, 0], ...pairs, [0, 0]], dimRoundingMode: undefined};
}
