import {TopK} from '../../../contracts/searching.js';
import {implement} from '../forms.js';
import {topK} from '../loops/top-k.js';

export const topKKernel = implement(TopK, ({x}, {k}, [values, indices], launcher) =>
  topK(launcher, x, k, values, indices),
);
