import type {KernelConfig} from '../../../core/kernel-registry.js';
import {type PoolAttrs, poolWindow} from '../../../contracts/geometry/window.js';
import * as contracts from '../../../contracts/pooling.js';
import {call, constant, type OpAttributes} from '../eager.js';
import {FLOATS, implement, type Operand} from '../forms.js';
import {download, type Handle} from '../handles.js';
import {channelsLast, inDataFormat, onAllAxes, paddingName} from '../windows.js';

/** A pool's padding is not zeros, so one that TensorFlow has no name for cannot be written out. */
function pooled(
  x: Operand,
  attrs: PoolAttrs,
  run: (attributes: OpAttributes, last: (x: Operand) => Handle) => Handle,
): Handle | undefined {
  const window = poolWindow(x.shape, attrs);
  const padding = paddingName(window);
  const attributes = {ksize: onAllAxes(window.filter, 1), strides: onAllAxes(window.strides, 1), padding};
  return (
    padding &&
    inDataFormat(
      run(attributes, ({handle}) => channelsLast(handle, window)),
      window,
    )
  );
}

/** TensorFlow's pools mark padding with the lowest finite float, and confuse NaN and -Infinity with it. */
function isAllFinite({handle, shape}: Operand): boolean {
  return Number.isFinite(download(call('Sum', [handle, constant([...shape.keys()])]), 'float32')[0]);
}

function pool(contract: contracts.Pooling, suits = isAllFinite): KernelConfig {
  return implement(contract, FLOATS, ({x}, attrs) =>
    suits(x) ? pooled(x, attrs, (attributes, last) => call(contract.name, [last(x)], attributes)) : undefined,
  );
}

function averageGrad(contract: typeof contracts.AvgPoolGrad): KernelConfig {
  return implement(contract, FLOATS, ({dy, input}, attrs) =>
    pooled(input, attrs, (attributes, last) =>
      call(contract.name, [call('Shape', [last(input)]), last(dy)], attributes),
    ),
  );
}

export const maxPoolKernel = pool(contracts.MaxPool);
export const maxPool3DKernel = pool(contracts.MaxPool3D);
export const avgPoolKernel = pool(contracts.AvgPool, () => true);
export const avgPool3DKernel = pool(contracts.AvgPool3D);
export const avgPoolGradKernel = averageGrad(contracts.AvgPoolGrad);
export const avgPool3DGradKernel = averageGrad(contracts.AvgPool3DGrad);

export const maxPoolGradKernel = implement(contracts.MaxPoolGrad, FLOATS, ({dy, input, output}, attrs) => {
  if (!isAllFinite(input)) return undefined;
  return pooled(input, attrs, (attributes) => {
    const maxima = output?.handle ?? call('MaxPool', [input.handle], attributes);
    return call('MaxPoolGrad', [input.handle, maxima, dy.handle], attributes);
  });
});
