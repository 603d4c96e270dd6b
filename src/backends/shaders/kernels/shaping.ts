import {ExpandDims} from '../../../kernels/shaping.js';
import {implementView} from '../forms.js';

export const expandDimsKernel = implementView(ExpandDims);
