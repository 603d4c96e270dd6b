import {gradient} from '../core/gradient-registry.js';
import {gatherLayout} from '../contracts/geometry/indexed-rows.js';
import {TopK} from '../contracts/searching.js';
import {scatterBack} from './indexing/scatter-back.js';

export const topKGradient = gradient(TopK, {
  x([dy], {inputs: {x}, outputs: [, indices]}) {
    const layout = gatherLayout(x.shape, indices.shape, {axis: -1, batchDims: x.rank - 1});
    return scatterBack(dy, indices, layout).reshape(x.shape);
  },
});
