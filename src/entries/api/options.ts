export type {DrawOptions, PixelData} from '../../kernels/pixels.js';
export {Reduction} from '../../ops/losses/weighting.js';
