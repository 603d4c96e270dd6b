import type {Contract} from '../core/contract.js';
import {type GradConfig, gradient} from '../core/gradient-registry.js';
import {run} from '../core/tensor.js';
import {type PoolAttrs, poolWindow} from '../contracts/geometry/window.js';
import * as contracts from '../contracts/pooling.js';
import {asDataType} from '../core/conversion.js';
import {generalPool} from '../ops/decompositions/general-pool.js';
import {through} from './shared/through.js';
import {readTaps, takeWinners} from './shared/window-winners.js';

type AvgGrad = Contract<contracts.AvgPoolGradInputs, PoolAttrs>;
type MaxGrad = Contract<contracts.MaxPoolGradInputs, PoolAttrs>;

function ofAverage(forward: contracts.Pooling, backward: AvgGrad): GradConfig {
  return gradient(forward, {x: (dy, {inputs, attrs}) => run(backward, {dy, input: inputs.x}, attrs)});
}

function ofAverageGrad(forward: contracts.Pooling, backward: AvgGrad): GradConfig {
  return gradient(backward, {dy: (x, {attrs}) => run(forward, {x}, attrs)});
}

function ofMaximum(forward: contracts.Pooling, backward: MaxGrad): GradConfig {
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

export const avgPoolGradient = ofAverage(contracts.AvgPool, contracts.AvgPoolGrad);
export const avgPool3DGradient = ofAverage(contracts.AvgPool3D, contracts.AvgPool3DGrad);
export const avgPoolGradGradient = ofAverageGrad(contracts.AvgPool, contracts.AvgPoolGrad);
export const avgPool3DGradGradient = ofAverageGrad(contracts.AvgPool3D, contracts.AvgPool3DGrad);

export const maxPoolGradient = ofMaximum(contracts.MaxPool, contracts.MaxPoolGrad);
export const maxPool3DGradient = ofMaximum(contracts.MaxPool3D, contracts.MaxPool3DGrad);
export const maxPoolGradGradient = ofMaximumGrad(contracts.MaxPoolGrad);
export const maxPool3DGradGradient = ofMaximumGrad(contracts.MaxPool3DGrad);

export const maxPoolWithArgmaxGradient = gradient(contracts.MaxPoolWithArgmax, {
  x: ([dy], {inputs, outputs, attrs}) =>
    run(contracts.MaxPoolGrad, {dy, input: inputs.x, output: outputs[0]}, attrs),
});

export const poolGradient = gradient(contracts.Pool, {input: through(generalPool, 'input')});
