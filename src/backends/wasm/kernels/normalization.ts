import {FusedBatchNorm, LRN, LRNGrad} from '../../../kernels/normalization.js';
import {batchNorm} from '../../composites/normalization.js';
import {implement, implementComposite} from '../forms.js';
import {localResponse} from '../loops/local-response.js';

export const fusedBatchNormKernel = implementComposite(FusedBatchNorm, batchNorm);
export const lrnKernel = implement(LRN, ({x}, attrs, out, launcher) =>
  localResponse(launcher, x, undefined, attrs, out),
);
export const lrnGradKernel = implement(LRNGrad, ({x, dy}, attrs, out, launcher) =>
  localResponse(launcher, x, dy, attrs, out),
);
