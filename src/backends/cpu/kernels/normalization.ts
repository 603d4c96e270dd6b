import type {HostTensor} from '../../../core/kernel-forms.js';
import {FusedBatchNorm, LRN, LRNGrad, type ResponseAttrs} from '../../../contracts/normalization.js';
import {batchNorm} from '../../composites/normalization.js';
import {implement, implementComposite} from '../forms.js';

export const fusedBatchNormKernel = implementComposite(FusedBatchNorm, batchNorm);

/** For each element, the sum over the channels of its pixel that lie within `radius`. */
function sumNearby(values: Float64Array, channels: number, radius: number): Float64Array {
  return values.map((_, index) => {
    const first = index - (index % channels);
    const last = Math.min(first + channels - 1, index + radius);
    let sum = 0;
    for (let near = Math.max(first, index - radius); near <= last; near++) sum += values[near];
    return sum;
  });
}

function normsOf({values, shape}: HostTensor, {depthRadius, bias, alpha}: ResponseAttrs): Float64Array {
  const squares = new Float64Array(values).map((value) => value * value);
  return sumNearby(squares, shape[3], depthRadius).map((sum) => bias + alpha * sum);
}

export const lrnKernel = implement(LRN, ({x}, attrs, out) =>
  out.values.set(normsOf(x, attrs).map((norm, index) => x.values[index] * norm ** -attrs.beta)),
);

export const lrnGradKernel = implement(LRNGrad, ({x, dy}, attrs, out) => {
  const norms = normsOf(x, attrs);
  const direct = norms.map((norm, index) => dy.values[index] * norm ** -attrs.beta);
  const shares = direct.map((flow, index) => (flow * x.values[index]) / norms[index]);
  sumNearby(shares, x.shape[3], attrs.depthRadius).forEach((sum, index) => {
    out.values[index] = direct[index] - 2 * attrs.alpha * attrs.beta * x.values[index] * sum;
  });
});
