import {ExpandDims} from '../../../contracts/shaping.js';
import {implementView} from '../forms.js';

export const expandDimsKernel = implementView(ExpandDims);
