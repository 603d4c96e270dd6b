// The passes that only some kernels set off, so that a bundle without those leaves them out.
export {foldAffine} from './affine.js';
export {findAttention} from './attention.js';
export {readHeadsInPlace} from './attention-layouts.js';
export {findGelu} from './gelu.js';
export {findNorms} from './norms.js';
export {findRotary} from './rotary.js';
export {foldDilation} from './dilation.js';
export {foldPadding} from './padding.js';
export {sinkTransposes} from './transposes.js';
export {gateWeights} from './gates.js';
export {resizeLast} from './resizes.js';
