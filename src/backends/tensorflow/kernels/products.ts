import type {KernelConfig} from '../../../core/kernel-registry.js';
import * as contracts from '../../../contracts/convolution.js';
import {
  convolutionWindow,
  depthwiseWindow,
  isAllOnes,
  type Window,
} from '../../../contracts/geometry/window.js';
import {BatchMatMul} from '../../../contracts/matmul.js';
import {call, callMany, constant, type OpAttributes} from '../eager.js';
import {FLOATS, implement, NUMBERS} from '../forms.js';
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

/** Runs `action` on each group's share of two tensors whose channels are last, and joins the results. */
function byGroup(
  window: Window,
  operands: [Handle, Handle],
  action: (operands: Handle[], window: Window) => Handle,
): Handle {
  const {groups, inChannels, outChannels} = window;
  const own = {
    ...window,
    inChannels: inChannels / groups,
    outChannels: outChannels / groups,
    channelsFirst: false,
  };
  if (groups === 1) return action(operands, own);
  const [firsts, seconds] = operands.map((whole) =>
    callMany('Split', [constant(-1), whole], {num_split: groups}, groups),
  );
  return call('ConcatV2', [firsts.map((first, group) => action([first, seconds[group]], own)), constant(-1)]);
}

/** A dilated convolution of stride 1, as a plain one on a batch of the input's interleaved grids. */
function overGrids(op: string, [x, filter]: Handle[], window: Window): Handle {
  const {input, dilations, padBefore, padAfter} = window;
  const spare = input.map(
    (length, axis) =>
      (dilations[axis] - ((padBefore[axis] + length + padAfter[axis]) % dilations[axis])) % dilations[axis],
  );
  const paddings = spare.map((extra, axis) => [padBefore[axis], padAfter[axis] + extra]);
  const grids = call('SpaceToBatchND', [x, constant(dilations), constant(paddings)]);
  const products = call(op, [grids, filter], {strides: onAllAxes(window.strides, 1), padding: 'VALID'});
  return call('BatchToSpaceND', [products, constant(dilations), constant(spare.map((extra) => [0, extra]))]);
}

function forward(contract: contracts.Convolution, windowOf: contracts.WindowOf): KernelConfig {
  const op = contract.name;
  return implement(contract, FLOATS, ({x, filter}, attrs) => {
    const window = windowOf(x.shape, filter.shape, attrs);
    const isDirect = isSupported(op, window);
    if (!isDirect && !isAllOnes(window.strides)) return undefined;
    // On a CPU, only Conv2D itself takes groups.
    const cut = op === 'Conv2D' ? {...window, groups: 1} : window;
    const y = byGroup(cut, [channelsLast(x.handle, window), filter.handle], ([image, weights], own) =>
      isDirect
        ? call(op, [paddedInput(image, own), weights], attributesOf(own))
        : overGrids(op, [image, weights], own),
    );
    return inDataFormat(y, window);
  });
}

function backpropInput(contract: contracts.BackpropInput, windowOf: contracts.WindowOf): KernelConfig {
  return implement(contract, FLOATS, ({dy, filter}, attrs) => {
    const window = windowOf(attrs.inputShape, filter.shape, attrs);
    if (!isSupported(contract.name, window)) return undefined;
    const dx = byGroup(window, [filter.handle, channelsLast(dy.handle, window)], (operands, own) =>
      unpaddedGradient(own, (shape) => call(contract.name, [shape, ...operands], attributesOf(own))),
    );
    return inDataFormat(dx, window);
  });
}

function backpropFilter(contract: contracts.BackpropFilter, windowOf: contracts.WindowOf): KernelConfig {
  return implement(contract, FLOATS, ({x, dy}, attrs) => {
    const window = windowOf(x.shape, attrs.filterShape, attrs);
    if (!isSupported(contract.name, window)) return undefined;
    const shape = constant(attrs.filterShape.with(-1, (attrs.filterShape.at(-1) as number) / window.groups));
    return byGroup(
      window,
      [channelsLast(x.handle, window), channelsLast(dy.handle, window)],
      ([image, flow], own) => call(contract.name, [paddedInput(image, own), shape, flow], attributesOf(own)),
    );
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
