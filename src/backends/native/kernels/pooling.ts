import type {KernelConfig} from '../../../core/kernel-registry.js';
import {type PoolAttrs, poolWindow} from '../../../kernels/geometry/window.js';
import {
  AvgPool,
  AvgPool3D,
  AvgPool3DGrad,
  AvgPoolGrad,
  MaxPool,
  MaxPool3D,
  MaxPoolGrad,
  type Pooling,
} from '../../../kernels/pooling.js';
import {call, type OpAttributes} from '../eager.js';
import {FLOATS, implement, Operand} from '../forms.js';
import type {Handle} from '../handles.js';
import {channelsLast, inDataFormat, onAllAxes, paddingName} from '../windows.js';

/** A pool's padding is not zeros, so one that TensorFlow has no name for cannot be written out. */
function pooled(
  shape: number[],
  attrs: PoolAttrs,
  run: (attributes: OpAttributes, last: (x: Operand) => Handle) => Handle,
): Handle | undefined {
  const window = poolWindow(shape, attrs);
  const padding = paddingName(window);
  const attributes = {ksize: onAllAxes(window.filter, 1), strides: onAllAxes(window.strides, 1), padding};
  return (
    padding &&
    inDataFormat(
      run(attributes, (x) => channelsLast(x.handle, window)),
      window,
    )
  );
}

function pool(contract: Pooling): KernelConfig {
  return implement(contract, FLOATS, ({x}, attrs) =>
    pooled(x.shape, attrs, (attributes, last) => call(contract.name, [last(x)], attributes)),
  );
}

function averageGrad(contract: typeof AvgPoolGrad): KernelConfig {
  return implement(contract, FLOATS, ({dy, input}, attrs) =>
    pooled(input.shape, attrs, (attributes, last) =>
      call(contract.name, [call('Shape', [last(input)]), last(dy)], attributes),
    ),
  );
}

export const maxPoolKernel = pool(MaxPool);
export const maxPool3DKernel = pool(MaxPool3D);
export const avgPoolKernel = pool(AvgPool);
export const avgPool3DKernel = pool(AvgPool3D);
export const avgPoolGradKernel = averageGrad(AvgPoolGrad);
export const avgPool3DGradKernel = averageGrad(AvgPool3DGrad);

export const maxPoolGradKernel = implement(MaxPoolGrad, FLOATS, ({dy, input, output}, attrs) =>
  pooled(input.shape, attrs, (attributes) => {
    const maxima = output?.handle ?? call('MaxPool', [input.handle], attributes);
    return call('MaxPoolGrad', [input.handle, maxima, dy.handle], attributes);
  }),
);
