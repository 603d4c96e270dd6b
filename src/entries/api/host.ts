export type {DrawOptions, PixelData} from '../../contracts/pixels.js';
export {Reduction} from '../../ops/losses/weighting.js';
export * as kernel_impls from '../../backends/cpu/shared-loops.js';
export {op, OP_SCOPE_SUFFIX} from '../../core/user-operation.js';
