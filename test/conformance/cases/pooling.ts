import {drawWindow, TAME} from '../draw-window.js';
import type {CaseMaker, Draw, TensorData} from '../draw.js';

function pool(draw: Draw, rank: number) {
  const {inShape, filter, attrs, outShape} = drawWindow(draw, rank, {dilated: false, formats: rank === 3});
  return {inShape, outShape: outShape(), attrs: {...attrs, filterSize: filter}};
}

/** Floats, of which some tensors are full of ties. */
function contenders(draw: Draw, shape: number[]): TensorData {
  if (draw.smooth || draw.chance()) return draw.tensor(shape);
  return {...draw.tensor(shape, 'int32', TAME), dtype: 'float32'};
}

const maximum =
  (rank: number): CaseMaker =>
  (draw) => {
    const {inShape, attrs} = pool(draw, rank);
    const dtype = draw.dtype(['float32', 'float32', 'int32', 'bool']);
    return {
      inputs: {x: dtype === 'float32' ? contenders(draw, inShape) : draw.tensor(inShape, dtype)},
      attrs,
    };
  };

const average =
  (rank: number): CaseMaker =>
  (draw) => {
    const {inShape, attrs} = pool(draw, rank);
    return {inputs: {x: draw.tensor(inShape)}, attrs};
  };

const backward =
  (rank: number): CaseMaker =>
  (draw) => {
    const {inShape, outShape, attrs} = pool(draw, rank);
    return {inputs: {dy: draw.tensor(outShape), input: contenders(draw, inShape)}, attrs};
  };

export const MaxPool = maximum(2);
export const MaxPool3D = maximum(3);
export const AvgPool = average(2);
export const AvgPool3D = average(3);
export const MaxPoolGrad = backward(2);
export const MaxPool3DGrad = backward(3);
export const AvgPoolGrad = backward(2);
export const AvgPool3DGrad = backward(3);

export const MaxPoolWithArgmax: CaseMaker = (draw) => {
  const call = MaxPool(draw);
  return {...call, attrs: {...call.attrs, includeBatchInIndex: draw.chance()}};
};

export const Pool: CaseMaker = (draw) => {
  const {inShape, filter, attrs} = drawWindow(draw, 2, {formats: false});
  const strides = attrs.dilations === 1 ? attrs.strides : 1;
  return {
    inputs: {input: draw.tensor(inShape)},
    attrs: {...attrs, strides, windowShape: filter, poolingType: draw.pick(['avg', 'max'])},
  };
};
