import {drawChannels, drawWindow, TAME} from '../draw-window.js';
import type {CaseMaker, Draw, KernelCase} from '../draw.js';

type Kind = 'conv2d' | 'conv3d' | 'depthwise';

/** Only `x` of a forward call holds NaN and infinities: times the zeros of the padding, they may or may not give NaN. */
function operands(draw: Draw, kind: Kind) {
  const {inShape, filter, channels, attrs, outShape} = drawWindow(draw, kind === 'conv3d' ? 3 : 2);
  const groups = kind !== 'depthwise' && channels > 0 && draw.chance(0.4) ? draw.pick([2, 2, 3, 4]) : 1;
  const last = kind === 'depthwise' ? draw.pick([1, 1, 1, 2, 3]) : groups * drawChannels(draw);
  return {
    inShape: inShape.with(attrs.dataFormat?.startsWith('NC') ? 1 : -1, groups * channels),
    filterShape: [...filter, channels, last],
    outShape: outShape(kind === 'depthwise' ? channels * last : last),
    attrs,
  };
}

const forward =
  (kind: Kind): CaseMaker =>
  (draw) => {
    const {inShape, filterShape, attrs} = operands(draw, kind);
    const x = draw.tensor(inShape, 'float32', {...TAME, awkward: draw.chance(0.2)});
    return {inputs: {x, filter: draw.tensor(filterShape, 'float32', TAME)}, attrs, tolerance: 1e-4};
  };

const backpropInput =
  (kind: Kind): CaseMaker =>
  (draw) => {
    const {inShape, filterShape, outShape, attrs} = operands(draw, kind);
    const inputs = {
      dy: draw.tensor(outShape, 'float32', TAME),
      filter: draw.tensor(filterShape, 'float32', TAME),
    };
    return {inputs, attrs: {...attrs, inputShape: inShape}, tolerance: 1e-4};
  };

const backpropFilter =
  (kind: Kind): CaseMaker =>
  (draw) => {
    const {inShape, filterShape, outShape, attrs} = operands(draw, kind);
    const inputs = {x: draw.tensor(inShape, 'float32', TAME), dy: draw.tensor(outShape, 'float32', TAME)};
    return {inputs, attrs: {...attrs, filterShape}, tolerance: 1e-4};
  };

export const Conv2D = forward('conv2d');
export const Conv2DBackpropInput = backpropInput('conv2d');
export const Conv2DBackpropFilter = backpropFilter('conv2d');
export const Conv3D = forward('conv3d');
export const Conv3DBackpropInputV2 = backpropInput('conv3d');
export const Conv3DBackpropFilterV2 = backpropFilter('conv3d');
export const DepthwiseConv2dNative = forward('depthwise');
export const DepthwiseConv2dNativeBackpropInput = backpropInput('depthwise');
export const DepthwiseConv2dNativeBackpropFilter = backpropFilter('depthwise');

function dilation(draw: Draw, backward: boolean): KernelCase {
  const {inShape, filter, channels, attrs, outShape} = drawWindow(draw, 2, {formats: false});
  const dy = backward ? draw.tensor(outShape(), 'float32', TAME) : undefined;
  return {inputs: {x: draw.tensor(inShape), filter: draw.tensor([...filter, channels]), dy}, attrs};
}

export const Dilation2D: CaseMaker = (draw) => dilation(draw, false);
export const Dilation2DBackpropInput: CaseMaker = (draw) => dilation(draw, true);
export const Dilation2DBackpropFilter: CaseMaker = (draw) => dilation(draw, true);
