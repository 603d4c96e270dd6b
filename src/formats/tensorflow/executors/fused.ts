import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D} from '../../../core/types.js';
import type {ExplicitPadding, Pair} from '../../../contracts/geometry/window.js';
import {fusedConv2d, fusedDepthwiseConv2d, fusedMatMul} from '../../../ops/fused/products.js';
import {transpose} from '../../../ops/movement.js';
import type {Attributes} from '../attributes.js';
import {ignoring} from '../executor.js';
import {type Epilogue, epilogueOf} from '../fused-ops.js';
import {channelsLast, isChannelsFirst, paddingOf, spatial} from '../windows.js';

/** `epsilon` is for a fused batch normalization, which `epilogueOf` refuses. */
const HINTS = ['num_args', 'epsilon', 'use_cudnn_on_gpu', 'filter_format=HWIO'];

interface Convolution extends Epilogue {
  x: Tensor4D;
  filter: Tensor4D;
  strides: Pair | 1;
  dilations: Pair | 1;
  pad: ReturnType<typeof paddingOf<ExplicitPadding>>;
}

/** Runs a fused convolution with the channels last. */
function convolve(
  [x, filter, ...extras]: Tensor[],
  attrs: Attributes,
  apply: (args: Convolution) => Tensor,
): Tensor {
  const epilogue = epilogueOf(extras, attrs);
  const slopes = epilogue.preluActivationWeights;
  if (slopes && slopes.rank >= 3 && isChannelsFirst(attrs.data_format)) {
    epilogue.preluActivationWeights = transpose(slopes.reshape(slopes.shape.slice(-3)), [1, 2, 0]);
  }
  return channelsLast(x, attrs, (input) =>
    apply({
      x: input,
      filter: filter as Tensor4D,
      strides: spatial(attrs, 'strides'),
      dilations: spatial(attrs, 'dilations'),
      pad: paddingOf(attrs),
      ...epilogue,
    }),
  );
}

export const _FusedConv2D = ignoring(HINTS, (inputs, attrs) =>
  convolve(inputs, attrs, (args) => fusedConv2d(args)),
);

export const FusedDepthwiseConv2dNative = ignoring(HINTS, (inputs, attrs) =>
  convolve(inputs, attrs, (args) => fusedDepthwiseConv2d(args)),
);

export const _FusedMatMul = ignoring(HINTS, ([a, b, ...extras], attrs) =>
  fusedMatMul({
    a,
    b,
    transposeA: attrs.transpose_a,
    transposeB: attrs.transpose_b,
    ...epilogueOf(extras, attrs),
  }),
);
