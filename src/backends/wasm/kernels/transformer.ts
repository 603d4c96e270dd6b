import {Attention, LayerNorm, RmsNorm, RotaryEmbedding} from '../../../contracts/transformer.js';
import {implement, withEpilogue} from '../forms.js';
import {attend} from '../loops/attention.js';
import {normalizeRows} from '../loops/norms.js';
import {rotate} from '../loops/rotary.js';

export const layerNormKernel = withEpilogue(
  implement(LayerNorm, (inputs, {epsilon}, out, launcher) =>
    normalizeRows(launcher, inputs, epsilon, true, out),
  ),
);

export const rmsNormKernel = withEpilogue(
  implement(RmsNorm, (inputs, {epsilon}, out, launcher) =>
    normalizeRows(launcher, inputs, epsilon, false, out),
  ),
);

export const rotaryEmbeddingKernel = implement(RotaryEmbedding, (inputs, _, out, launcher) =>
  rotate(launcher, inputs, out),
);

export const attentionKernel = implement(Attention, (inputs, attrs, out, launcher) =>
  attend(launcher, inputs, attrs, out),
);
