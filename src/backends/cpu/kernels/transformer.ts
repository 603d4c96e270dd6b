import {Attention, LayerNorm, RmsNorm, RotaryEmbedding} from '../../../contracts/transformer.js';
import {attendInSteps} from '../../../ops/decompositions/attention.js';
import {layerNormInSteps, rmsNormInSteps} from '../../../ops/decompositions/norms.js';
import {rotateInSteps} from '../../../ops/decompositions/rotary.js';
import {implementComposite} from '../forms.js';

export const layerNormKernel = implementComposite(LayerNorm, layerNormInSteps);
export const rmsNormKernel = implementComposite(RmsNorm, rmsNormInSteps);
export const rotaryEmbeddingKernel = implementComposite(RotaryEmbedding, rotateInSteps);
export const attentionKernel = implementComposite(Attention, attendInSteps);
