import type {Contract} from '../core/contract.js';
import {type GradConfig, gradient} from '../core/gradient-registry.js';
import {run} from '../core/tensor.js';
import {type PoolAttrs, poolWindow} from '../contracts/geometry/window.js';
import {
  AvgPool,
  AvgPool3D,
  AvgPool3DGrad,
  AvgPoolGrad,
  type AvgPoolGradInputs,
  MaxPool,
  MaxPool3D,
  MaxPool3DGrad,
  MaxPoolGrad,
  type MaxPoolGradInputs,
  MaxPoolWithArgmax,
  Pool,
  type Pooling,
} from '../contracts/pooling.js';
import {asDataType} from '../core/conversion.js';
import {generalPool} from '../ops/decompositions/general-pool.js';
import {through} from './shared/through.js';
import {readTaps, takeWinners} from './shared/window-winners.js';

type AvgGrad = Contract<AvgPoolGradInputs, PoolAttrs>;
type MaxGrad = Contract<MaxPoolGradInputs, PoolAttrs>;

function ofAverage(forward: Pooling, backward: AvgGrad): GradConfig {
  return gradient(forward, {x: (dy, {inputs, attrs}) => run(backward, {dy, input: inputs.x}, attrs)});
}

function ofAverageGrad(forward: Pooling, backward: AvgGrad): GradConfig {
  return gradient(backward, {dy: (x, {attrs}) => run(forward, {x}, attrs)});
}

function ofMaximum(forward: Pooling, backward: MaxGrad): GradConfig {
  return gradient(forward, {
    x: (dy, {inputs, outputs, attrs}) =>
      run(
        backward,
        {dy, input: asDataType(inputs.x, 'float32'), output: asDataType(outputs[0], 'float32')},
        attrs,
      ),
  });
}

function ofMaximumGrad(backward: MaxGrad): GradConfig {
  return gradient(backward, {
    dy: (flow, {inputs: {input}, attrs}) => {
      const window = poolWindow(input.shape, attrs);
      return takeWinners(readTaps(flow, window, 0), readTaps(input, window, -Infinity));
    },
  });
}

export const avgPoolGradient = ofAverage(AvgPool, AvgPoolGrad);
export const avgPool3DGradient = ofAverage(AvgPool3D, AvgPool3DGrad);
export const avgPoolGradGradient = ofAverageGrad(AvgPool, AvgPoolGrad);
export const avgPool3DGradGradient = ofAverageGrad(AvgPool3D, AvgPool3DGrad);

export const maxPoolGradient = ofMaximum(MaxPool, MaxPoolGrad);
export const maxPool3DGradient = ofMaximum(MaxPool3D, MaxPool3DGrad);
export const maxPoolGradGradient = ofMaximumGrad(MaxPoolGrad);
export const maxPool3DGradGradient = ofMaximumGrad(MaxPool3DGrad);

export const maxPoolWithArgmaxGradient = gradient(MaxPoolWithArgmax, {
  x: ([dy], {inputs, outputs, attrs}) => run(MaxPoolGrad, {dy, input: inputs.x, output: outputs[0]}, attrs),
});

export const poolGradient = gradient(Pool, {input: through(generalPool, 'input')});
