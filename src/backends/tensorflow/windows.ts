// From Tenon's windows to what TensorFlow's convolutions and pools take: channels last, and 'SAME' or 'VALID'.
import type {Window} from '../../contracts/geometry/window.js';
import {call, constant} from './eager.js';
import type {Handle} from './handles.js';

/** A value for each spatial axis, as one for each axis. */
export function onAllAxes<T>(spatial: T[], other: T): T[] {
  return [other, ...spatial, other];
}

/** TensorFlow's name for a window's padding, if it has one. */
export function paddingName(window: Window): 'SAME' | 'VALID' | undefined {
  const {input, output, strides, padBefore, padAfter} = window;
  if ([...padBefore, ...padAfter].every((amount) => amount === 0)) return 'VALID';
  const isSame = (length: number, axis: number): boolean => {
    const span = (window.filter[axis] - 1) * window.dilations[axis] + 1;
    const overhang = (output[axis] - 1) * strides[axis] + span - length;
    // With three axes, TensorFlow shifts the windows where they stop short of the input's end.
    if (overhang < 0 && input.length === 3) return false;
    return (
      output[axis] === Math.ceil(length / strides[axis]) && padBefore[axis] === Math.max(0, overhang) >> 1
    );
  };
  return input.every(isSame) ? 'SAME' : undefined;
}

export function channelsLast(x: Handle, {channelsFirst, input}: Window): Handle {
  return channelsFirst ? call('Transpose', [x, constant([0, ...input.map((_, axis) => axis + 2), 1])]) : x;
}

/** Undoes `channelsLast`. */
export function inDataFormat(y: Handle, {channelsFirst, input}: Window): Handle {
  if (!channelsFirst) return y;
  return call('Transpose', [y, constant([0, input.length + 1, ...input.map((_, axis) => axis + 1)])]);
}

/** The input of a convolution, whose channels are last, with any padding that has no name written out as zeros. */
export function paddedInput(x: Handle, window: Window): Handle {
  if (paddingName(window)) return x;
  const paddings = window.padBefore.map((before, axis) => [before, window.padAfter[axis]]);
  return call('Pad', [x, constant(onAllAxes(paddings, [0, 0]))]);
}

/** The gradient of a convolution's input, from a function that gives that of `paddedInput` in the shape it is told. */
export function unpaddedGradient(window: Window, gradientOf: (shape: Handle) => Handle): Handle {
  const {batch, input, inChannels, padBefore, padAfter} = window;
  const shape = constant([batch, ...input, inChannels]);
  if (paddingName(window)) return gradientOf(shape);
  const padded = input.map((length, axis) => padBefore[axis] + length + padAfter[axis]);
  const whole = gradientOf(constant([batch, ...padded, inChannels]));
  return call('Slice', [whole, constant(onAllAxes(padBefore, 0)), shape]);
}
