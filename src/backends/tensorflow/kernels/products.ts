import type {KernelConfig} from '../../../core/kernel-registry.js';
import * as contracts from '../../../contracts/convolution.js';
import {
  convolutionWindow,
  depthwiseWindow,
  isAllOnes,
  type Window,
} from '../../../contracts/geometry/window.js';
import {BatchMatMul} from '../../../contracts/matmul.js';
import {call, constant, type OpAttributes} from '../eager.js';
import {FLOATS, implement, NUMBERS, Operand} from '../forms.js';
import type {Handle} from '../handles.js';
import {
  channelsLast,
  inDataFormat,
  onAllAxes,
  paddedInput,
  paddingName,
  unpaddedGradient,
} from '../windows.js';

export const batchMatMulKernel = implement(BatchMatMul, NUMBERS, ({a, b}, {transposeA, transposeB}) =>
  call('BatchMatMulV2', [a.handle, b.handle], {adj_x: Boolean(transposeA), adj_y: Boolean(transposeB)}),
);

function attributesOf(window: Window): OpAttributes {
  return {
    strides: onAllAxes(window.strides, 1),
    dilations: onAllAxes(window.dilations, 1),
    padding: paddingName(window) ?? 'VALID',
  };
}

/** On a CPU, only Conv2D itself takes dilations, and a depthwise convolution takes only equal strides. */
function isSupported(op: string, {strides, dilations}: Window): boolean {
  return (
    op === 'Conv2D' || (isAllOnes(dilations) && (!op.startsWith('Depthwise') || strides[0] === strides[1]))
  );
}

/** A dilated convolution of stride 1, as a plain one on a batch of the input's interleaved grids. */
function overGrids(op: string, x: Operand, filter: Operand, window: Window): Handle {
  const {input, dilations, padBefore, padAfter} = window;
  const spare = input.map(
    (length, axis) =>
      (dilations[axis] - ((padBefore[axis] + length + padAfter[axis]) % dilations[axis])) % dilations[axis],
  );
  const paddings = spare.map((extra, axis) => [padBefore[axis], padAfter[axis] + extra]);
  const grids = call('SpaceToBatchND', [
    channelsLast(x.handle, window),
    constant(dilations),
    constant(paddings),
  ]);
  const products = call(op, [grids, filter.handle], {
    strides: onAllAxes(window.strides, 1),
    padding: 'VALID',
  });
  return call('BatchToSpaceND', [products, constant(dilations), constant(spare.map((extra) => [0, extra]))]);
}

function forward(contract: contracts.Convolution, windowOf: contracts.WindowOf): KernelConfig {
  const op = contract.name;
  return implement(contract, FLOATS, ({x, filter}, attrs) => {
    const window = windowOf(x.shape, filter.shape, attrs);
    if (isSupported(op, window))
      return inDataFormat(
        call(op, [paddedInput(x.handle, window), filter.handle], attributesOf(window)),
        window,
      );
    return isAllOnes(window.strides) ? inDataFormat(overGrids(op, x, filter, window), window) : undefined;
  });
}

function backpropInput(contract: contracts.BackpropInput, windowOf: contracts.WindowOf): KernelConfig {
  return implement(contract, FLOATS, ({dy, filter}, attrs) => {
    const window = windowOf(attrs.inputShape, filter.shape, attrs);
    if (!isSupported(contract.name, window)) return undefined;
    return unpaddedGradient(window, (shape) =>
      call(contract.name, [shape, filter.handle, channelsLast(dy.handle, window)], attributesOf(window)),
    );
  });
}

function backpropFilter(contract: contracts.BackpropFilter, windowOf: contracts.WindowOf): KernelConfig {
  return implement(contract, FLOATS, ({x, dy}, attrs) => {
    const window = windowOf(x.shape, attrs.filterShape, attrs);
    if (!isSupported(contract.name, window)) return undefined;
    const inputs = [
      paddedInput(x.handle, window),
      constant(attrs.filterShape),
      channelsLast(dy.handle, window),
    ];
    return call(contract.name, inputs, attributesOf(window));
  });
}

export const conv2DKernel = forward(contracts.Conv2D, convolutionWindow);
export const conv3DKernel = forward(contracts.Conv3D, convolutionWindow);
export const conv2DBackpropInputKernel = backpropInput(contracts.Conv2DBackpropInput, convolutionWindow);
export const conv3DBackpropInputV2Kernel = backpropInput(contracts.Conv3DBackpropInputV2, convolutionWindow);
export const conv2DBackpropFilterKernel = backpropFilter(contracts.Conv2DBackpropFilter, convolutionWindow);
export const conv3DBackpropFilterV2Kernel = backpropFilter(
  contracts.Conv3DBackpropFilterV2,
  convolutionWindow,
);
export const depthwiseConv2dNativeKernel = forward(contracts.DepthwiseConv2dNative, depthwiseWindow);
export const depthwiseConv2dNativeBackpropInputKernel = backpropInput(
  contracts.DepthwiseConv2dNativeBackpropInput,
  depthwiseWindow,
);
export const depthwiseConv2dNativeBackpropFilterKernel = backpropFilter(
  contracts.DepthwiseConv2dNativeBackpropFilter,
  depthwiseWindow,
);
