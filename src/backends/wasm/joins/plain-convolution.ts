import {namedInputsOf} from '../../../compiler/calls.js';
import {Conv2D} from '../../../contracts/convolution.js';
import {convolutionWindow, type Window, type WindowAttrs} from '../../../contracts/geometry/window.js';
import type {Call} from '../../../core/program.js';
import {sizeOf} from '../../../core/shapes.js';
import type {JoinedCall} from '../launch.js';

/** The window of a call that is a convolution of floats in one group, with channels last and nothing empty. */
export function plainWindowOf(call: Call | undefined): Window | undefined {
  if (call?.kernelName !== Conv2D.name || (call as JoinedCall).launch) return undefined;
  const {x, filter} = namedInputsOf(call);
  const window = convolutionWindow(x.shape, filter.shape, call.attrs as WindowAttrs);
  const isPlain = !window.channelsFirst && x.shape[3] === filter.shape[2] && x.dtype === 'float32';
  return isPlain && sizeOf(x.shape) * sizeOf(window.outShape) > 0 ? window : undefined;
}
