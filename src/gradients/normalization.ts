import {type ForwardCall, gradient} from '../core/gradient-registry.js';
import {run, type Tensor} from '../core/tensor.js';
import * as contracts from '../contracts/normalization.js';
import {add, mul, sub} from '../ops/arithmetic.js';
import {localResponseGrad} from '../ops/decompositions/local-response.js';
import {neg, rsqrt, square} from '../ops/math.js';
import {unbroadcast} from './shared/unbroadcast.js';
import {through} from './shared/through.js';

type Call = ForwardCall<contracts.BatchNormInputs, {varianceEpsilon?: number}>;

function inverseDeviation({inputs, attrs}: Call): Tensor {
  return rsqrt(add(inputs.variance, attrs.varianceEpsilon ?? contracts.DEFAULT_VARIANCE_EPSILON));
}

/** The slope of the output by `x`. */
function factor(call: Call): Tensor {
  return call.inputs.scale ? mul(inverseDeviation(call), call.inputs.scale) : inverseDeviation(call);
}

function centered({inputs}: Call): Tensor {
  return sub(inputs.x, inputs.mean);
}

export const fusedBatchNormGradient = gradient(contracts.FusedBatchNorm, {
  x: (dy, call) => mul(dy, factor(call)),
  mean: (dy, call) => neg(unbroadcast(mul(dy, factor(call)), call.inputs.mean.shape)),
  variance: (dy, call) => {
    const slope = mul(mul(factor(call), square(inverseDeviation(call))), -0.5);
    return unbroadcast(mul(mul(dy, centered(call)), slope), call.inputs.variance.shape);
  },
  scale: (dy, call) =>
    unbroadcast(mul(mul(dy, centered(call)), inverseDeviation(call)), (call.inputs.scale as Tensor).shape),
  offset: (dy, {inputs}) => unbroadcast(dy, (inputs.offset as Tensor).shape),
});

export const lrnGradient = gradient(contracts.LRN, {
  x: (dy, {inputs: {x}, outputs: [y], attrs}) => run(contracts.LRNGrad, {x, y, dy}, attrs),
});

export const lrnGradGradient = gradient(contracts.LRNGrad, {
  x: through(localResponseGrad, 'x'),
  dy: through(localResponseGrad, 'dy'),
});
