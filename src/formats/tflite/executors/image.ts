import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D} from '../../../core/types.js';
import {sqrt, square} from '../../../ops/math.js';
import {avgPool, maxPool} from '../../../ops/pooling.js';
import {activated} from '../activating.js';
import type {Executor} from '../executor.js';
import type {Attributes} from '../options.js';

export {
  BatchToSpaceND as BATCH_TO_SPACE_ND,
  DepthToSpace as DEPTH_TO_SPACE,
  SpaceToBatchND as SPACE_TO_BATCH_ND,
  SpaceToDepth as SPACE_TO_DEPTH,
} from '../../tensorflow/executors/blocks.js';
export {
  ResizeBilinear as RESIZE_BILINEAR,
  ResizeNearestNeighbor as RESIZE_NEAREST_NEIGHBOR,
} from '../../tensorflow/executors/resizing.js';

function pooled(pool: typeof maxPool, x: Tensor, attrs: Attributes): Tensor {
  const {filter_height, filter_width, stride_h, stride_w, padding} = attrs;
  return pool(x as Tensor4D, [filter_height, filter_width], [stride_h, stride_w], padding);
}

export const AVERAGE_POOL_2D: Executor = ([x], attrs) => activated(pooled(avgPool, x, attrs), attrs);
export const MAX_POOL_2D: Executor = ([x], attrs) => activated(pooled(maxPool, x, attrs), attrs);
export const L2_POOL_2D: Executor = ([x], attrs) => activated(sqrt(pooled(avgPool, square(x), attrs)), attrs);
