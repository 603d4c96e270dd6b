import {LRN, LRNGrad} from '../../../contracts/normalization.js';
import {localResponse, localResponseGrad} from '../../../ops/decompositions/local-response.js';
import {implementComposite} from '../forms.js';

export const lrnKernel = implementComposite(LRN, localResponse);
export const lrnGradKernel = implementComposite(LRNGrad, localResponseGrad);
