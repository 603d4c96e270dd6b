import {LRN, LRNGrad} from '../../../contracts/normalization.js';
import {implement} from '../forms.js';
import {localResponse} from '../loops/local-response.js';

export const lrnKernel = implement(LRN, ({x}, attrs, out, launcher) =>
  localResponse(launcher, x, undefined, attrs, out),
);
export const lrnGradKernel = implement(LRNGrad, ({x, dy}, attrs, out, launcher) =>
  localResponse(launcher, x, dy, attrs, out),
);
