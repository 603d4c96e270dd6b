import {LayerNorm, RmsNorm} from '../../../contracts/transformer.js';
import {implement} from '../forms.js';
import {normalizeRows} from '../routines/norms.js';

export const layerNormKernel = implement(LayerNorm, (inputs, {epsilon}, out) =>
  normalizeRows(inputs, epsilon, true, out),
);
export const rmsNormKernel = implement(RmsNorm, (inputs, {epsilon}, out) =>
  normalizeRows(inputs, epsilon, false, out),
);
