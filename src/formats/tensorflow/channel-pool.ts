import {fail} from '../../core/errors.js';
import {sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {Tensor4D} from '../../core/types.js';
import type {Attributes} from './attributes.js';
import {maxPool} from '../../ops/pooling.js';
import {paddingOf} from './windows.js';

/** The greatest of each `depth` channels. */
export function poolChannels(input: Tensor4D, depth: number, attrs: Attributes): Tensor {
  // TensorFlow pools either pixels or whole groups of channels, and pads no group.
  const [batch, height, width, channels] = input.shape;
  if (
    sizeOf(attrs.ksize) > depth ||
    `${attrs.strides}` !== `${attrs.ksize}` ||
    channels % depth > 0 ||
    Array.isArray(paddingOf(attrs))
  )
    fail(
      `ksize=${attrs.ksize} and strides=${attrs.strides} must cut only the ${channels} channels, into equal groups.`,
    );
  const groups = input.reshape<Tensor4D>([batch, height * width, channels, 1]);
  return maxPool(groups, [1, depth], [1, depth], 'valid').reshape([batch, height, width, channels / depth]);
}
